// Package site turns a blueprint and its components into a web site. It works
// in memory: generated code can import nothing from the disk or the network.
package site

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	html "html/template"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/evanw/esbuild/pkg/api"

	"agentforge/apps/studio/internal/blueprint"
)

//go:embed template runtime
var embedded embed.FS

// Files maps a slash-separated path to its text.
type Files map[string]string

// The files that the studio writes itself.
const (
	Entry = "src/main.tsx"
	Base  = "src/base.css"
)

// Component returns the path of a section's component.
func Component(s blueprint.Section) string { return "src/sections/" + s.FileName + ".tsx" }

// Missing lists the components that the blueprint needs and sources lacks.
func Missing(b blueprint.Blueprint, sources Files) (paths []string) {
	for _, page := range b.Site.Pages {
		for _, s := range page.Sections {
			if _, ok := sources[Component(s)]; !ok {
				paths = append(paths, Component(s))
			}
		}
	}
	return paths
}

// Project returns a standard Vite and React project. Sections that have no
// component yet are left out.
func Project(b blueprint.Blueprint, sources Files) (Files, error) {
	entry, err := entryFor(b, sources)
	if err != nil {
		return nil, err
	}
	index, err := indexFor(b, false)
	project := Files{
		"index.html": index, Entry: entry, Base: read("template/base.css"),
		"package.json": read("template/package.json.tmpl"), "tsconfig.json": read("template/tsconfig.json.tmpl"),
	}
	maps.Copy(project, sources)
	return project, err
}

func read(name string) string {
	data, err := embedded.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func entryFor(b blueprint.Blueprint, sources Files) (string, error) {
	var data struct {
		Styles, Components []string
		Pages              []blueprint.Page
	}
	for _, page := range b.Site.Pages {
		page.Sections = slices.DeleteFunc(slices.Clone(page.Sections), func(s blueprint.Section) bool { _, ok := sources[Component(s)]; return !ok })
		for _, s := range page.Sections {
			data.Components = append(data.Components, s.FileName)
		}
		data.Pages = append(data.Pages, page)
	}
	// The site's own sheet comes before those of its sections, which may override it.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(sources))) {
		if path.Ext(name) == ".css" {
			data.Styles = append(data.Styles, strings.TrimPrefix(name, "src/"))
		}
	}
	quote := func(s string) (string, error) { quoted, err := json.Marshal(s); return string(quoted), err }
	var out bytes.Buffer
	err := template.Must(template.New("").Funcs(template.FuncMap{"json": quote}).Parse(read("template/main.tsx.tmpl"))).Execute(&out, data)
	return out.String(), err
}

func indexFor(b blueprint.Blueprint, static bool) (string, error) {
	var out bytes.Buffer
	data := map[string]any{"Title": b.Brief.ProjectTitle, "Language": b.Brief.Language, "Static": static}
	err := html.Must(html.New("").Parse(read("template/index.html"))).Execute(&out, data)
	return out.String(), err
}

// Build compiles the site to static files, which also open from a folder. Its
// error lists each fault with the file and line.
func Build(b blueprint.Blueprint, sources Files) (Files, error) {
	project, err := Project(b, sources)
	if err != nil {
		return nil, err
	}
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"./" + Entry}, Outfile: "site.js", Bundle: true, Format: api.FormatIIFE, Target: api.ES2020,
		JSX: api.JSXAutomatic, Charset: api.CharsetUTF8, MinifyWhitespace: true, MinifySyntax: true, TsconfigRaw: "{}",
		Plugins: []api.Plugin{{Name: "project", Setup: project.serve}},
	})
	var faults []error
	for _, m := range result.Errors {
		where := Entry
		if l := m.Location; l != nil {
			where = fmt.Sprintf("%s:%d:%d", strings.TrimPrefix(l.File, namespace+":"), l.Line, l.Column+1)
		}
		faults = append(faults, fmt.Errorf("%s: %s", where, strings.ReplaceAll(m.Text, namespace+":", "")))
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	static := Files{}
	for _, file := range result.OutputFiles {
		static["site"+path.Ext(file.Path)] = string(file.Contents)
	}
	static["index.html"], err = indexFor(b, true)
	return static, err
}

const (
	namespace = "project"
	runtime   = "runtime/preact.js"
)

// serve answers every import, so that esbuild never looks anywhere else.
func (f Files) serve(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.Kind == api.ResolveCSSURLToken && (strings.HasPrefix(args.Path, "data:") || strings.HasPrefix(args.Path, "#")) {
			return api.OnResolveResult{Path: args.Path, External: true}, nil
		}
		found, err := f.resolve(args.Importer, args.Path)
		return api.OnResolveResult{Path: found, Namespace: namespace}, err
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: namespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		text := f[args.Path]
		if args.Path == runtime {
			text = read(runtime)
		}
		loaders := map[string]api.Loader{".tsx": api.LoaderTSX, ".ts": api.LoaderTS, ".css": api.LoaderCSS, ".js": api.LoaderJS}
		return api.OnLoadResult{Contents: &text, Loader: loaders[path.Ext(args.Path)]}, nil
	})
}

func (f Files) resolve(importer, name string) (string, error) {
	if slices.Contains([]string{"react", "react/jsx-runtime", "react-dom", "react-dom/client"}, name) {
		return runtime, nil
	}
	if strings.HasPrefix(name, ".") {
		for _, extension := range []string{"", ".tsx", ".ts"} {
			found := path.Join(path.Dir(importer), name) + extension
			if _, ok := f[found]; ok && strings.HasPrefix(found, "src/") {
				return found, nil
			}
		}
	}
	return "", fmt.Errorf("cannot import %q: there is only \"react\" and the project's own files", name)
}
