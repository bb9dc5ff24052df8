package child

import (
	"errors"
	"strings"
)

// batchLine returns the arguments with which cmd.exe runs a batch file, such as
// npx.cmd. cmd.exe has rules of its own, under which Go's quoting would let an
// & in an argument start another command.
func batchLine(script string, args []string) (string, error) {
	// %cd:~,% is an empty substring: it keeps a % from pairing with the next one.
	escape := strings.NewReplacer(`"`, `""`, `%`, `%%cd:~,%`)
	words := make([]string, 0, 1+len(args))
	for _, arg := range append([]string{script}, args...) {
		if strings.ContainsAny(arg, "\r\n\x00") {
			return "", errors.New("an argument of a .cmd or .bat file cannot hold a line break")
		}
		words = append(words, `"`+escape.Replace(doubleBackslashes(arg))+`"`)
	}
	return `/d /e:on /v:off /s /c "` + strings.Join(words, " ") + `"`, nil
}

// doubleBackslashes doubles those that would otherwise escape a quote,
// including the one that will close the argument.
func doubleBackslashes(arg string) string {
	parts := strings.Split(arg, `"`)
	for i, part := range parts {
		parts[i] += part[len(strings.TrimRight(part, `\`)):]
	}
	return strings.Join(parts, `"`)
}
