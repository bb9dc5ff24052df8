// Package bench measures the release build in the real window, beside Debian's
// Chromium showing one card. build/bench.sh runs it, and docs/performance.md
// gives the method.
package bench
