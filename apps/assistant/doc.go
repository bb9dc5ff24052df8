// Package assistant is the Assistant app's folder. Its servers are packages
// files and web, which the tests here use as a host does.
package assistant
