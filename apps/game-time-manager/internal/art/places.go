package art

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentforge/apps/game-time-manager/internal/games"
)

// candidates lists the files that may hold a game's picture, the best first.
func candidates(game games.Game, places games.Places) (files []string) {
	if id := game.SteamID; id != "" {
		for _, root := range places.Steam {
			// Steam has kept these flat, in a folder for each game, and in a folder for each picture.
			for _, name := range []string{"library_600x900.jpg", "library_capsule.jpg", "header.jpg", "library_header.jpg"} {
				files = append(files, glob(filepath.Join(root, "appcache", "librarycache"), id+"_"+name, id+"/"+name, id+"/*/"+name)...)
			}
		}
	}
	if name := game.Icon; name != "" && filepath.Base(name) == name {
		for _, entries := range places.Entries {
			files = append(files, themed(filepath.Dir(entries), name)...)
		}
	}
	for _, path := range slices.Concat([]string{game.Icon}, game.Paths, game.Folders) {
		if info, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
			continue
		} else if info.IsDir() {
			files = append(files, glob(path, "Contents/Resources/*.icns", "icon.png", "support/icon.png", "*.ico", "*.exe", "*/*Player*.exe")...)
		} else {
			bare := strings.TrimSuffix(path, filepath.Ext(path))
			files = slices.Concat(files, []string{path, bare + ".png", bare + ".ico"}, glob(filepath.Dir(path), "icon.png", "support/icon.png", "../Resources/*.icns"))
		}
	}
	return files
}

// themed looks for an icon under one of freedesktop.org's data folders. Every program's own is in the theme hicolor.
func themed(share, name string) (files []string) {
	for _, size := range []string{"128x128", "256x256", "96x96", "scalable", "512x512", "64x64", "48x48", "32x32"} {
		files = append(files, filepath.Join(share, "icons", "hicolor", size, "apps", name))
	}
	var named []string
	for _, file := range append(files, filepath.Join(share, "pixmaps", name)) {
		named = append(named, file+".png", file+".svg", file)
	}
	return named
}

// glob takes no character of dir for a pattern.
func glob(dir string, patterns ...string) (files []string) {
	const most = 4
	for _, pattern := range patterns {
		root := dir
		if rest, up := strings.CutPrefix(pattern, "../"); up {
			root, pattern = filepath.Dir(dir), rest
		}
		found, _ := fs.Glob(os.DirFS(root), pattern) // it is well formed
		for _, name := range found[:min(len(found), most)] {
			files = append(files, filepath.Join(root, name))
		}
	}
	return files
}
