package login

import (
	"errors"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

func withRunKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Run`, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return use(key)
}

// Add makes the entry, or brings it up to date.
func (e Entry) Add() error {
	return withRunKey(func(key registry.Key) error { return key.SetStringValue(e.ID, windows.ComposeCommandLine(e.Command)) })
}

// Remove removes the entry, if there is one.
func (e Entry) Remove() error {
	if err := withRunKey(func(key registry.Key) error { return key.DeleteValue(e.ID) }); !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return nil
}

// Present reports whether the OS holds the entry just as it is.
func (e Entry) Present() bool {
	var held string
	err := withRunKey(func(key registry.Key) (err error) {
		held, _, err = key.GetStringValue(e.ID)
		return err
	})
	return err == nil && held == windows.ComposeCommandLine(e.Command)
}
