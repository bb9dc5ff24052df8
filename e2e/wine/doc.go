// Package wine tests the Windows build under Wine. build/windows.sh prepares that, and runs the tests.
package wine
