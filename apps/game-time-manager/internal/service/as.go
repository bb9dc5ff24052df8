package service

import (
	"fmt"
	"runtime"
)

// As runs do with an account's own rights to files. The service uses it for
// every path that a caller names, or a link planted in the child's folder could
// have it overwrite anything. do must not start goroutines that touch files.
func As(account string, do func() error) error {
	if account == Self() {
		return do()
	}
	done := make(chan error)
	go func() {
		runtime.LockOSThread() // never unlocked, so the thread ends with the goroutine
		if err := impersonate(account); err != nil {
			done <- fmt.Errorf("cannot act for the account %s: %w", AccountName(account), err)
			return
		}
		done <- do()
	}()
	return <-done
}
