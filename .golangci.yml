version: "2"

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, modernize, nilerr, nolintlint, revive, rowserrcheck, unconvert, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point one way: main → shell → agent → mcpx.
    depguard:
      rules:
        wails:
          files: ["!**/shell/window/*.go", "!**/shell/tray/*.go"]
          deny:
            - { pkg: github.com/wailsapp, desc: only the window and the tray know the window library }
        agent:
          files: ["**/agent/**"]
          deny:
            - { pkg: agentforge/shell, desc: the agent knows no front end }
        mcpx:
          files: ["**/mcpx/**"]
          deny:
            - { pkg: agentforge/shell, desc: the MCP host knows no front end }
            - { pkg: agentforge/agent, desc: the MCP host knows no turn loop }
        loader:
          files: ["**/apps/*.go"]
          deny:
            - { pkg: agentforge/shell, desc: the loader only reads folders }
            - { pkg: agentforge/agent, desc: the loader only reads folders }
            - { pkg: agentforge/mcpx, desc: the loader only reads folders }
        framework:
          files: ["**/agent/**", "**/mcpx/**", "**/shell/**", "**/apps/*.go"]
          deny:
            - { pkg: agentforge/apps/, desc: only main imports the built-in servers }
        servers:
          files: ["**/apps/*/**/*.go", "!**/apps/*.go", "!$test"]
          deny:
            - { pkg: agentforge/shell, desc: a built-in server gets only the contract }
            - { pkg: agentforge/agent, desc: a built-in server gets only the contract }
            - { pkg: agentforge/mcpx$, desc: a built-in server gets only the contract }
        fakes:
          files: ["!$test", "!**/internal/*test/**"]
          deny:
            - { pkg: agentforge/harness/llmtest, desc: fakes live in tests }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [agentforge]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
