package studio

import "agentforge/mcpx/serverkit"

func (s *studio) tools() []serverkit.Tool {
	return []serverkit.Tool{
		{
			Name: "home", Title: "Listing the projects", Does: serverkit.Reads, Code: serverkit.Run(s.home),
			About: "List the projects.",
		},
		{
			Name: "overview", Title: "Showing the project", For: serverkit.Screens, Does: serverkit.Reads, Code: serverkit.Run(s.overview),
			About: "Show this conversation's project or, if it has none, the list.",
		},
		{
			Name: "open_project", Title: "Opening the project", Does: serverkit.Adds, Code: serverkit.Run(s.open),
			About: "Make a project this conversation's own, and show it.",
		},
		{
			Name: "parse_blueprint", Title: "Reading a blueprint", For: serverkit.Screens, Does: serverkit.Reads, Code: serverkit.Run(parse),
			About: "Read a blueprint from text in any of its three shapes, and list the repairs.",
		},
		{
			Name: "analyze_project_requirement", Title: "Drawing up the blueprint", Does: serverkit.Adds, Code: serverkit.Run(s.analyze),
			About: "Turn a description into a blueprint and show it. It starts a new project unless amend is true.",
		},
		{
			Name: "amend_blueprint", Title: "Saving the blueprint", For: serverkit.Screens, Does: serverkit.Adds, Code: serverkit.Run(s.amend),
			About: "Replace parts of the current blueprint.",
		},
		{
			Name: "drop_changes", Title: "Dropping the changes", For: serverkit.Screens, Code: serverkit.Change(&s.changing, s.drop),
			About: "Take back the changes to a blueprint that have not been built.",
		},
		{
			Name: "begin", Title: "Briefing the team", For: serverkit.Screens, Does: serverkit.Adds, Code: serverkit.Run(s.begin),
			About: "Start a run on the current project, and return its brief.",
		},
		{
			Name: "read_file", Title: "Reading a file", For: serverkit.Screens, Does: serverkit.Reads, Code: serverkit.Run(s.read),
			About: "Read one of the current project's files.",
		},
		{
			Name: "write_file", Title: "Writing a file", For: serverkit.Screens, Does: serverkit.Adds, Code: serverkit.Run(s.write),
			About: "Write a file in the current project's draft.",
		},
		{
			Name: "check", Title: "Checking the work", For: serverkit.Screens, Does: serverkit.Adds, Code: serverkit.Run(s.check),
			About: "Apply the hard rules to files of the draft.",
		},
		{
			Name: "publish", Title: "Keeping the new version", For: serverkit.Screens, Does: serverkit.Adds, Code: serverkit.Change(&s.changing, s.publish),
			About: "Make the checked work the last good build.",
		},
		{
			Name: "set_aside", Title: "Setting the draft aside", For: serverkit.Screens, Does: serverkit.Adds, Code: serverkit.Run(s.setAside),
			About: "End a run that kept nothing.",
		},
		{
			Name: "export", Title: "Exporting", Does: serverkit.Adds, Code: serverkit.Run(s.export),
			About: "Export the last good build into a new folder.",
		},
		{
			Name: "install_app", Title: "Installing the app", Does: serverkit.Adds, Code: serverkit.Change(&s.changing, s.install),
			About: "Install the app that was built, and open it.",
		},
	}
}
