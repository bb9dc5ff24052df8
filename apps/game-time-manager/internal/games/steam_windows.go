package games

import "golang.org/x/sys/windows/registry"

// registeredSteam finds Steam where it is not in its usual folder. It reads the
// account's own hive by SID, because a service's current user is the system.
func registeredSteam(account string) []string {
	var dirs []string
	read := func(root registry.Key, path, name string) {
		key, err := registry.OpenKey(root, path, registry.QUERY_VALUE)
		if err != nil {
			return
		}
		defer key.Close()
		if dir, _, err := key.GetStringValue(name); err == nil {
			dirs = append(dirs, dir)
		}
	}
	read(registry.USERS, account+`\Software\Valve\Steam`, "SteamPath")
	read(registry.LOCAL_MACHINE, `SOFTWARE\Wow6432Node\Valve\Steam`, "InstallPath")
	return dirs
}
