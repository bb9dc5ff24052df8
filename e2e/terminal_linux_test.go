package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"agentforge/harness/llmtest"
	"agentforge/harness/windowtest"
)

// A console is agentforge on a pseudo-terminal, with the test at its keyboard.
type console struct {
	t      *testing.T
	cmd    *exec.Cmd
	keys   *os.File // the end that a terminal emulator holds
	tty    *os.File
	screen string
	read   int // how much of the screen expect has gone past
}

func (c *console) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatalf("%v\nThe screen:\n%s", err, c.screen)
	}
}

func openConsole(t *testing.T, model *llmtest.Server, home string, args ...string) *console {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("the test's server needs Node.js")
	}
	c := &console{t: t, cmd: exec.CommandContext(t.Context(), windowtest.Binary(t), args...)}
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	c.check(err)
	c.keys = os.NewFile(uintptr(fd), "ptmx")
	c.check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	n, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	c.check(err)
	c.tty, err = os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_RDWR|unix.O_NOCTTY, 0)
	c.check(err)
	t.Cleanup(func() { c.keys.Close(); c.tty.Close() })

	c.cmd.Env = append(model.Env(), "AGENTFORGE_HOME="+home, "LANG=C", "PATH="+os.Getenv("PATH"))
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = c.tty, c.tty, c.tty
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	c.check(c.cmd.Start())
	c.check(c.keys.SetDeadline(time.Now().Add(2 * time.Minute)))
	return c
}

func (c *console) expect(text string) {
	c.t.Helper()
	for buffer := make([]byte, 4096); !strings.Contains(c.screen[c.read:], text); {
		n, err := c.keys.Read(buffer)
		c.check(err)
		c.screen += string(buffer[:n])
	}
	c.read += strings.Index(c.screen[c.read:], text) + len(text)
}

func (c *console) answer(prompt, line string) {
	c.t.Helper()
	c.expect(prompt)
	_, err := c.keys.WriteString(line + "\n")
	c.check(err)
}

func (c *console) echoes() bool {
	modes, err := unix.IoctlGetTermios(int(c.tty.Fd()), unix.TCGETS)
	c.check(err)
	return modes.Lflag&unix.ECHO != 0
}

// answerHidden waits for the echo to go off, which comes just after the prompt.
func (c *console) answerHidden(prompt, line string) {
	c.t.Helper()
	c.expect(prompt)
	deadline := time.After(time.Minute)
	for tick := time.Tick(5 * time.Millisecond); c.echoes(); {
		select {
		case <-tick:
		case <-deadline:
			c.t.Fatalf("%q is asked for with the echo on", prompt)
		}
	}
	c.answer("", line)
}

func TestTerminalApprovalOffersOnceAlwaysAndDeny(t *testing.T) {
	t.Parallel()
	open, home := llmtest.Use("mcp_vault_open", `{"door": "front"}`), t.TempDir()
	model := llmtest.New(t, open, llmtest.Say("Shut."), open, llmtest.Say("Once."), open, llmtest.Say("Always."), open, llmtest.Say("Again."))
	for _, step := range []struct{ key, result, reply string }{
		{"n", "did not allow", "Shut."}, {"y", "It is open.", "Once."}, {"a", "It is open.", "Always."}, {"", "It is open.", "Again."},
	} {
		c := openConsole(t, model, home, "ask", "testdata/vault", "Open up", "--new")
		if step.key != "" {
			c.expect("Door: front")
			c.answer("[a]lways: ", step.key)
		}
		c.expect(step.reply + "\r\n")
		c.check(c.cmd.Wait())
		if requests := model.Requests(); !requests[len(requests)-1].Contains(step.result) || strings.Count(c.screen, step.reply) != 1 {
			t.Errorf("after %q the model was not told %q, or its reply is not shown once:\n%s", step.key, step.result, c.screen)
		}
	}
}

func TestTerminalNeverEchoesASecret(t *testing.T) {
	t.Parallel()
	setPIN := llmtest.Use("mcp_vault_set_pin", `{}`)
	model := llmtest.New(t, setPIN, llmtest.Say("Set."), setPIN)
	c := openConsole(t, model, t.TempDir(), "ask", "testdata/vault", "New PIN")
	c.answerHidden("New PIN: ", "918273")
	c.answerHidden("(again): ", "91827")
	c.expect("do not match")
	c.answerHidden("New PIN: ", "918273")
	c.answerHidden("(again): ", "918273")
	c.expect("Recovery code: maple-otter")
	c.expect("Set.")
	c.check(c.cmd.Wait())
	last := model.Requests()[1]
	if strings.Contains(c.screen, "91827") || last.Contains("91827") || last.Contains("maple") || !last.Contains("6 digits") {
		t.Errorf("the screen:\n%s\nthe request:\n%s", c.screen, last.Body)
	}

	c = openConsole(t, model, t.TempDir(), "ask", "testdata/vault", "New PIN")
	c.answerHidden("New PIN: ", "91")
	c.answerHidden("(again): ", "9\x03"+"\x16") // Ctrl-C; Ctrl-V keeps the line from ending
	if err := c.cmd.Wait(); c.cmd.ProcessState.ExitCode() != 1 || !c.echoes() {
		t.Errorf("after Ctrl-C: %v, and the echo is %v", err, c.echoes())
	}
}

func TestTerminalFillsInAServersForm(t *testing.T) {
	t.Parallel()
	c := openConsole(t, llmtest.New(t), t.TempDir(), "call", "testdata/vault", "survey")
	c.expect("About you")
	c.answer("Age: ", "4.5")
	c.answer("size [m]: ", "")
	c.expect("Age must be a whole number")
	c.answer("Age [4.5]: ", "9")
	c.answer("size [m]: ", "")
	c.expect(`"content":{"age":9,"size":"m"}`)
	c.check(c.cmd.Wait())
}
