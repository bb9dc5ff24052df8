package games

import (
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

func records() (all []Record) {
	for _, list := range []string{gogList, ubisoftList, uninstallList} {
		for _, software := range []string{`SOFTWARE\`, `SOFTWARE\WOW6432Node\`} {
			for _, r := range keysUnder(registry.LOCAL_MACHINE, software+list,
				"path", "gamename", "dependson", "installdir", "installlocation", "displayname", "publisher", "uninstallstring") {
				r.List = list
				all = append(all, r)
			}
		}
	}
	return all
}

// gameBarPrograms returns the programs that Windows has seen an account run and takes for games.
func gameBarPrograms(account string) (programs []string) {
	const program = "matchedexefullpath"
	for _, r := range keysUnder(registry.USERS, account+`\System\GameConfigStore\Children`, program) {
		if r.Values[program] != "" {
			programs = append(programs, r.Values[program])
		}
	}
	return programs
}

func keysUnder(root registry.Key, path string, values ...string) (all []Record) {
	list, err := registry.OpenKey(root, path, registry.ENUMERATE_SUB_KEYS)
	if err != nil {
		return nil
	}
	defer list.Close()
	names, _ := list.ReadSubKeyNames(mostNames) // fewer than that is an error to it
	for _, name := range names {
		key, err := registry.OpenKey(list, name, registry.QUERY_VALUE)
		if err != nil {
			continue
		}
		r := Record{Key: name, Values: map[string]string{}}
		for _, value := range values {
			if size, _, err := key.GetValue(value, nil); err == nil && size <= 8<<10 {
				r.Values[value], _, _ = key.GetStringValue(value) // empty if it is not text
			}
		}
		_ = key.Close() // it was only read
		all = append(all, r)
	}
	return all
}

// drives leaves out network drives, which can take half a minute to answer.
func drives() (roots []string) {
	for letter := 'C'; letter <= 'Z'; letter++ {
		if root := string(letter) + `:\`; windows.GetDriveType(windows.StringToUTF16Ptr(root)) == windows.DRIVE_FIXED {
			roots = append(roots, root)
		}
	}
	return roots
}
