//go:build unix

package cli

import "os"

func exit(code int) { os.Exit(code) }
