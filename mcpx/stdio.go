package mcpx

import (
	"context"
	"maps"

	"agentforge/internal/dotenv"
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
		if vars, err = dotenv.Read(resolve(c.server.hub.opts.Dir, config.EnvFile), textfile.MaxConfig); err != nil {
			return nil, err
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
