//go:build unix

package games

func records() []Record               { return nil }
func drives() []string                { return nil }
func gameBarPrograms(string) []string { return nil }
