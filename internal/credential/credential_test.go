package credential

import (
	"os"
	"strings"
	"testing"
)

func TestFilesAreKnownByNameAndPlace(t *testing.T) {
	for want, names := range map[bool][]string{
		true: {
			".env", ".env.test", ".ENV.Bak", ".env copy", "prod.env", ".envrc", "#.envrc#", ".git-credentials.old", ".netrc~", "id_rsa (1)",
			".ssh", ".ssh/work", ".aws/sso/cache/1.json", ".config/gh/hosts.yml", ".docker/config.json", "tls/server.key", "terraform.tfstate.backup",
			"config/secrets.yml", "secrets.prod.yaml", "secrets/db.txt", "Chrome Passwords.csv", "passwords.txt", "我的密码.txt", "token.json",
			"client_secret_12.apps.json", ".bash_history", `AppData\Roaming\gcloud\x.json`,
		},
		false: {
			".env.example", "env.go", "environment.yml", "token.go", "secrets.py", "secrets/store.go", "tokens.json", "password.tsx", "docs/passwords.md",
			"secret-santa.txt", "id_rsa.pub", "keyboard.txt", ".docker/Dockerfile", "config.json", "ssh/notes.txt", "1.txt", "~",
		},
	} {
		for _, name := range names {
			if Named("/home/kim/"+name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}

func TestTextIsKnownByContent(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {
			"İİİ\r\n-----BEGIN OPENSSH PRIVATE KEY-----\r\nb3Blbn\r\n", `{"k": "-----BEGIN PRIVATE KEY-----\nMIIEvQ"}`,
			"id AKIA" + "MADEUP0000000000", "use ghp_" + strings.Repeat("a1", 18), "key sk-" + strings.Repeat("a1", 18),
			"postgres://shop:swordfish@db/shop", "curl -H 'Authorization: Bearer 9f8e7d6c5b4a3f'",
			"PORT=80\nAPI_TOKEN=swordfish\n", `export STRIPE_KEY="made-up"`, "aws_secret_access_key = wJal/r7Xu9tn",
			`const apiKey = "9f8e7d6c5b4a";`, `{"auth": "a2ltOnB3MTIz"}`, "  password: hunter22", "Server=db;Password=Tr0ub4dor;", "//r/:_authToken=9f8e-7d6c-5b",
			"define('DB_PASSWORD', 'Tr0ub4dor');", "<password>Tr0ub4dor</password>", "邮箱密码：hunter22",
			"machine a.test login kim password swordfish", "db:5432:shop:kim:swordfish", "kim:$apr1$abcdefgh$ijkl",
		},
		false: {
			"const TOKEN = process.env.TOKEN;", `TOKEN = os.environ["API_TOKEN"]`, "token := lexer.Next()", "token = utf8Token", `TOKEN = "identifier"`,
			"// TODO: refresh the TOKEN", "password: string;", `"password": "Password"`, "password = sha256(typed)", "MAX_TOKENS=4096", "TOKEN=$1",
			"API_TOKEN=\nAPI_KEY=your-key-here", "OPENAI_API_KEY=sk-...", "token: ${{ secrets.GITHUB_TOKEN }}", "postgres://user:password@localhost/db",
			"http://localhost:8080/@kim", `if strings.HasPrefix(s, "-----BEGIN RSA PRIVATE KEY-----") {`, "Authorization: `Bearer ${token}`",
			".sk-folding-cube-container-wide {}", "The password must be long.", "",
		},
	} {
		for _, text := range texts {
			if Holds(text) != want {
				t.Errorf("%q: want %v", text, want)
			}
		}
	}
}

func BenchmarkHolds(b *testing.B) {
	source, err := os.ReadFile("../../assets/page/page.js")
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		Holds(string(source))
	}
}
