package desktop

import (
	"context"
	"os/exec"
	"runtime"
	"strings"

	"golang.org/x/text/language"

	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/internal/phrase"
)

// speak reads a notice out, for a child who cannot read, with the first of the OS's voices that works.
// A computer with none still has the chime.
func speak(ctx context.Context, tag string, n link.Notice) {
	words := phrase.In(tag)
	for _, voice := range voices(runtime.GOOS, words.Tag()) {
		cmd := exec.CommandContext(ctx, voice[0], voice[1:]...)
		// A game's name is anyone's text, so it goes where no program takes it for an option or a script.
		cmd.Stdin = strings.NewReader(words.Sentences(words.Say("${sentence}.", "sentence", n.Title), n.Body))
		if hideConsole(cmd); cmd.Run() == nil {
			return
		}
	}
}

// voices lists the commands that say what is on their standard input.
func voices(goos, tag string) [][]string {
	switch goos {
	case "windows":
		return [][]string{{"powershell.exe", "-NoProfile", "-NonInteractive", "-Command", `[Console]::InputEncoding = [Text.Encoding]::UTF8
Add-Type -AssemblyName System.Speech
$s = New-Object System.Speech.Synthesis.SpeechSynthesizer
$v = $s.GetInstalledVoices() | Where-Object { $_.VoiceInfo.Culture.TwoLetterISOLanguageName -eq '` + baseOf(tag) + `' } | Select-Object -First 1
if ($v) { $s.SelectVoice($v.VoiceInfo.Name) }
$s.Speak([Console]::In.ReadToEnd())`}}
	case "darwin":
		return [][]string{{"/usr/bin/say"}}
	}
	return [][]string{{"spd-say", "--wait", "--pipe-mode", "--language", baseOf(tag)}, {"espeak-ng", "--stdin", "-v", baseOf(tag)}}
}

// baseOf returns a tag's language, which is only ever letters.
func baseOf(tag string) string {
	base, _ := language.Make(tag).Base()
	return base.String()
}
