// Package systemd tests the Debian package in a booted container. build/systemd.sh prepares that, and runs the tests.
package systemd
