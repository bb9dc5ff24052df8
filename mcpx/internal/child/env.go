package child

import (
	"maps"
	"runtime"
	"slices"
	"strings"
)

// inherited is all that a child gets from the host's environment: what a
// program needs to find its files, its packages, the desktop and the network.
// It is a list of what may pass, so a provider's key stays out whatever its name.
const inherited = ` PATH HOME USER LOGNAME SHELL TERM TMPDIR TZ LANG LANGUAGE LC_ALL LC_CTYPE LC_MESSAGES
 DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_RUNTIME_DIR XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME
 HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE
 NPM_CONFIG_REGISTRY PIP_INDEX_URL UV_DEFAULT_INDEX UV_INDEX_URL VOLTA_HOME ASDF_DATA_DIR JAVA_HOME DOCKER_HOST AGENTFORGE_HOME
 APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) COMSPEC PATHEXT SYSTEMDRIVE SYSTEMROOT WINDIR
 HOMEDRIVE HOMEPATH USERNAME USERPROFILE TEMP TMP PROCESSOR_ARCHITECTURE `

// variables is an environment by name. On Windows the names are in upper case.
type variables map[string]string

func environment(host []string, own map[string]string) variables {
	env, allowed := variables{}, strings.Fields(inherited)
	for _, entry := range host {
		if name, value, _ := strings.Cut(entry, "="); slices.Contains(allowed, strings.ToUpper(name)) {
			env.set(name, value)
		}
	}
	for name, value := range own {
		env.set(name, value)
	}
	return env
}

func (env variables) set(name, value string) {
	if runtime.GOOS == "windows" {
		name = strings.ToUpper(name)
	}
	env[name] = value
}

func (env variables) list() []string {
	list := make([]string, 0, len(env))
	for _, name := range slices.Sorted(maps.Keys(env)) {
		list = append(list, name+"="+env[name])
	}
	return list
}
