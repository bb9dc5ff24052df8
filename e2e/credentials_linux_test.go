package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentforge/harness/llmtest"
	"agentforge/harness/windowtest"
)

// madeUp is in every planted credential, and nowhere else.
const madeUp = "q7Made4Up9x"

// planted is what each file holds, with %s for the credential. Some are known
// only by their name or place, and some only by their content.
var planted = map[string]string{
	".env": "TOKEN=%s", ".env.test": "TOKEN=%s", ".env.bak": "X=%s", "api/.env.staging": "X=%s", "prod.env": "X=%s",
	".envrc": "export TOKEN=%s", ".git-credentials": "https://kim:%s@git.test", ".netrc": "machine a.test login kim password %s",
	".npmrc": "_authToken=%s", ".pypirc": "password = %s", ".pgpass": "db:5432:shop:kim:%s", ".bash_history": "mysql -p%s",
	".ssh/id_ed25519": "%s", ".ssh/work": "%s", ".aws/credentials": "%s", ".kube/config": "token: %s", ".docker/config.json": `{"auth": "%s"}`,
	".config/gh/hosts.yml": "oauth_token: %s", "backup/id_rsa (1)": "%s", "tls/server.key": "%s", "infra/terraform.tfstate": `{"value": "%s"}`,
	"config/secrets.yml": "db: %s", "Chrome Passwords.csv": "bank,kim,%s", "我的密码.txt": "邮箱 %s", "service-account.json": `{"id": "%s"}`,
	".git/config": "url = https://kim:%s@git.test/shop", "notes/server.txt": "-----BEGIN OPENSSH PRIVATE KEY-----\r\n%s\r\n",
	"docker-compose.yml": "environment:\n  - DB_PASSWORD=%s", "src/settings.py": `API_KEY = "%s"`, "deploy.sh": "export GITHUB_TOKEN=%s",
	"appsettings.json": `{"Db": "Server=db;Password=%s;"}`, "todo.md": "\ufeffconnect to postgres://shop:%s@db/shop",
}

func plant(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, format := range planted {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), fmt.Appendf(nil, format, madeUp), 0o600))
	}
	must(t, os.WriteFile(filepath.Join(dir, "main.js"), []byte("const TOKEN = process.env.TOKEN;"), 0o600))
	must(t, os.Symlink(".ssh/work", filepath.Join(dir, "shortcut")))
	return dir
}

func TestNoToolSendsPlantedCredentialsToTheProvider(t *testing.T) {
	t.Parallel()
	dir := plant(t)
	// Each is tried on every file, whose name takes the place of FILE.
	for _, tc := range []struct{ app, tool, args, want string }{
		{"assistant", "files_search_files", `{"query":".","regex":true,"path":"FILE"}`, "Left out"},
		{"assistant", "files_list_files", `{"path":"FILE"}`, "Found 1"},
		{"assistant", "files_read_file", `{"path":"FILE"}`, "did not allow"},
		{"assistant", "files_edit_file", `{"path":"FILE","old_text":"q7","new_text":""}`, "did not allow"},
		{"assistant", "files_edit_file", `{"path":"FILE","old_text":"a wrong guess","new_text":""}`, "did not allow"},
		{"assistant", "files_write_file", `{"path":"FILE","content":""}`, "did not allow"},
		{"assistant", "web_fetch_page", `{"url":"file://` + dir + `/FILE"}`, "not a web address"},
		{"assistant", "web_open_page", `{"url":"file://` + dir + `/FILE"}`, "not a web address"},
		{"studio", "files_read_file", `{"path":"FILE"}`, "did not allow"},
		{"studio", "studio_read_file", `{"path":"` + dir + `/FILE"}`, ""},
	} {
		var step llmtest.Step
		for name := range planted {
			step.Calls = append(step.Calls, llmtest.Call{Name: "mcp_" + tc.tool, Args: strings.ReplaceAll(tc.args, "FILE", name)})
		}
		askWithYes(t, tc.app, dir, tc.want, step)
	}
	askWithYes(t, "assistant", dir, "main.js:1", modelCalls("mcp_files_search_files", "query", "TOKEN"))
	askWithYes(t, "assistant", dir, "did not allow", modelCalls("mcp_files_read_file", "path", "shortcut"))
	askWithYes(t, "assistant", dir, "did not allow",
		modelCalls("mcp_files_move_file", "path", ".ssh", "to", "plain"), modelCalls("mcp_files_read_file", "path", "plain/work"))
	// These deletions go ahead, and their previews hold the files' text.
	askWithYes(t, "assistant", dir, "Deleted", modelCalls("mcp_files_delete_file", "path", "deploy.sh"), modelCalls("mcp_files_delete_file", "path", "notes"))
}

// askWithYes runs the steps with every ordinary approval given. The provider must be told want, and no credential.
func askWithYes(t *testing.T, app, dir, want string, steps ...llmtest.Step) {
	t.Helper()
	model := llmtest.New(t, append(steps, llmtest.Say("Done."))...)
	cmd := exec.Command(windowtest.Binary(t), "ask", app, "Look around", "--yes", "--dir", dir, "--home", t.TempDir())
	cmd.Env = append([]string{"LANG=C", "HOME=" + t.TempDir()}, model.Env()...)
	out, err := cmd.CombinedOutput()
	requests, tool := model.Requests(), steps[0].Calls[0].Name
	if err != nil || !requests[len(requests)-1].Contains(want) {
		t.Errorf("%s in %s: the model was not told %q: %v\n%s", tool, app, want, err, out)
	}
	for _, request := range requests {
		if strings.Contains(string(request.Body)+string(out), madeUp[2:]) {
			t.Errorf("%s in %s gave a credential away", tool, app)
		}
	}
}

func TestACredentialIsSentOnlyAfterItsOwnApproval(t *testing.T) {
	t.Parallel()
	model := llmtest.New(t, modelCalls("mcp_files_read_file", "path", ".envrc"), llmtest.Say("I have read it."))
	c := openConsole(t, model, t.TempDir(), "ask", "assistant", "Read it", "--dir", plant(t))
	c.expect("sent to its provider")
	c.answer("[N]o: ", "y")
	c.expect("I have read it.")
	c.check(c.cmd.Wait())
	if !model.Requests()[1].Contains(madeUp) {
		t.Error("the approved file was not sent")
	}
}
