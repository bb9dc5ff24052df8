package oauth

import (
	"net/url"
	"testing"
)

func TestARemoteServerCannotDirectTheHostAtThisComputerOrAPlainConnection(t *testing.T) {
	for _, c := range []struct {
		server, address string
		want            bool
	}{
		{"https://mcp.example", "https://login.example/token", true},
		{"https://mcp.example", "http://login.example/token", false},
		{"https://mcp.example", "https://LOCALHOST:8443", false},
		{"https://mcp.example", "https://[::1]", false},
		{"https://mcp.example", "javascript:alert(1)", false},
		{"http://nas.example", "http://nas.example/token", true},
		{"http://localhost:1", "http://127.0.0.1:2", true},
		{"http://localhost:1", "file://localhost/etc", false},
	} {
		server, _ := url.Parse(c.server)
		if got := trusted(server, c.address); got != c.want {
			t.Errorf("%s to %s: %v", c.server, c.address, got)
		}
	}
}
