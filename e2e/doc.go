// Package e2e tests the real binary in the real window, as a user meets it.
// It has no code but its tests.
package e2e
