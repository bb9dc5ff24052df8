//go:build unix

package games

func registeredSteam(string) []string { return nil }
