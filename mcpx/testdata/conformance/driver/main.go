// Command driver puts the MCP host through one scenario of the official
// conformance suite. It plays the user, and the user's browser; everything on
// the wire comes from package mcpx.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/zalando/go-keyring"

	"agentforge/mcpx"
)

func main() {
	keyring.MockInit()
	http.DefaultTransport = &http.Transport{DialContext: dialLoopback}
	if err := run(context.Background(), os.Args[len(os.Args)-1]); err != nil {
		log.Fatal(err)
	}
}

// dialLoopback keeps a scenario from leading the host off this computer.
func dialLoopback(ctx context.Context, _, address string) (net.Conn, error) {
	port, ok := strings.CutPrefix(strings.Replace(address, "localhost:", "127.0.0.1:", 1), "127.0.0.1:")
	if !ok {
		return nil, fmt.Errorf("%s is not on loopback", address)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", "127.0.0.1:"+port)
}

func run(ctx context.Context, url string) error {
	var given struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
	}
	_ = json.Unmarshal([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")), &given) // most scenarios give none
	client := mcpx.OAuth{ID: given.ID, Secret: given.Secret, MetadataURL: "https://conformance-test.local/client-metadata.json"}
	hub := mcpx.New(
		&mcpx.Config{Servers: []mcpx.ServerConfig{{Name: "suite", Transport: mcpx.HTTP, URL: url, OAuth: client}}},
		mcpx.Options{Host: mcpx.Host{OpenURL: browse, Elicit: acceptAsIs}})
	defer hub.Close()
	tools, err := hub.Tools(ctx)
	for _, tool := range tools {
		args := "{}"
		if tool.Name == "add_numbers" {
			args = `{"a":2,"b":3}`
		}
		_, failed := hub.Call(ctx, tool, json.RawMessage(args), mcpx.CallOptions{})
		err = errors.Join(err, failed)
	}
	return err
}

func browse(_ context.Context, _, url string) error {
	res, err := http.Get(url)
	if err != nil {
		return err
	}
	return res.Body.Close()
}

func acceptAsIs(context.Context, string, string, json.RawMessage) (json.RawMessage, bool, error) {
	return json.RawMessage("{}"), true, nil
}
