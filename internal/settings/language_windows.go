package settings

import "golang.org/x/sys/windows"

// osLanguage returns the user's display language, such as "zh-CN".
func osLanguage() string {
	tags, err := windows.GetUserPreferredUILanguages(windows.MUI_LANGUAGE_NAME)
	if err != nil || len(tags) == 0 {
		return ""
	}
	return tags[0]
}
