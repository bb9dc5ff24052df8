package mcpx

import (
	"context"
	"fmt"
	"maps"

	"github.com/joho/godotenv"

	"agentforge/internal/textfile"
	"agentforge/mcpx/contract"
	"agentforge/mcpx/internal/child"
)

func (c *conn) openChild(ctx context.Context, config ServerConfig) error {
	vars, err := c.childVars(config)
	if err != nil {
		return err
	}
	base := c.server.hub.opts.Dir
	p, err := child.Start(ctx, child.Command{
		Name: config.Command, Args: config.Args, Base: base, Dir: resolve(base, config.Cwd),
		Env: vars, Stderr: c.server.log.said,
	})
	if err != nil {
		return err
	}
	err = c.handshake(ctx, c.stream(p, p.Ended))
	c.cleanup = append(c.cleanup, func() {
		if state, _ := c.state(); state == Failed {
			p.Terminate() // a server that is stuck would not notice its input closing
		}
	})
	return err
}

// childVars returns the variables that the config and the contract give a child.
func (c *conn) childVars(config ServerConfig) (map[string]string, error) {
	env, err := c.server.env()
	if err != nil {
		return nil, err
	}
	vars := map[string]string{}
	if config.EnvFile != "" {
		data, err := textfile.Read(resolve(c.server.hub.opts.Dir, config.EnvFile), textfile.MaxConfig)
		if err != nil {
			return nil, err
		}
		// The parser's own error would quote the file, secrets and all.
		if vars, err = godotenv.UnmarshalBytes(data); err != nil {
			return nil, fmt.Errorf("%s must hold lines of the form NAME=value", config.EnvFile)
		}
		var x expander
		for name, value := range vars {
			x.noteSecret(name, value)
		}
		c.server.log.hide(x.secrets...)
	}
	maps.Copy(vars, config.Env)
	vars[contract.DataDirVar], vars[contract.SettingsVar], vars[contract.LanguageVar] = env.DataDir, string(env.Settings), env.Language
	return vars, nil
}
