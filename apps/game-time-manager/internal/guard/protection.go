package guard

import (
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/internal/release"
)

// A check is one thing that makes the limits hold, or lets a child round them.
type check struct {
	Weak   bool   `json:"weak"`
	Title  string `json:"title"`
	Advice string `json:"advice"`
}

func (c *call) protection() []check {
	var list []check
	add := func(weak bool, v vars, title, advice string) {
		list = append(list, check{weak, c.say(title, v), c.say(advice, v)})
	}
	if app := c.appRelease(); app != release.Version() {
		add(true, vars{"app": app, "guard": release.Version()}, phrase("The app is version ${app}, but the guard is ${guard}"), phrase("Install the newer one again, and restart the computer. If protection is on, turn it off and on again."))
	}
	if c.state.Family.Scope != "" {
		add(true, vars{"variable": games.ScopeVar}, phrase("Game Time sees only test programs"), phrase("It was set up with ${variable} set, so real games are neither counted nor closed. Set it up again in a new AgentForge folder, without that variable."))
	}
	if c.config.Service {
		add(false, nil, phrase("The guard runs as a system service"), phrase("It starts with the computer. A standard account cannot stop it, or read or change its records."))
	} else {
		add(true, nil, phrase("Game Time can show tampering, but not prevent it"), phrase("It runs as an ordinary program, so a child could end it or delete its records. You would be told. Turn on protection to stop that."))
		if autostart := c.state.Family.Autostart; autostart == nil || !*autostart {
			add(true, nil, phrase("Game Time does not start at login"), phrase("After a restart, nothing is counted until someone opens it. Turn that on under Family."))
		}
	}
	for _, account := range c.accounts() {
		var names, withoutPIN []string
		for _, child := range c.childrenOn(account) {
			if names = append(names, child.Name); child.PIN.IsZero() {
				withoutPIN = append(withoutPIN, child.Name)
			}
		}
		v := vars{"names": c.list(names), "account": service.AccountName(account), "open": c.list(withoutPIN)}
		before := len(list)
		if service.IsAdministrator(account) {
			add(true, v, phrase("${names}: the account is an administrator"), phrase("An administrator can undo any protection. In the computer's settings, make a standard account, and choose it under Family."))
		}
		if account == c.from.account {
			add(true, v, phrase("${names}: the account is the one you are using"), phrase("If it is also yours, your own games use a child's time unless you choose “I'm playing”. A separate account for each person is safer."))
		} else if !c.config.Service {
			add(true, v, phrase("${names}: the account is out of reach"), phrase("Games on the account ${account} can only be counted and closed once protection is on."))
		}
		if len(withoutPIN) > 0 && len(names) > 1 {
			add(true, v, phrase("${open}: no PIN of their own"), phrase("A brother or sister could play on their time. Set one under Family."))
		}
		if len(list) == before {
			add(false, v, phrase("${names}: a standard account"), phrase("Whoever signs in as ${account} cannot change the guard."))
		}
	}
	if s := c.seat(c.from.account); !s.reportedAt.IsZero() {
		if !s.report.HasBrowser {
			add(true, nil, phrase("No browser for games was found"), phrase("Install Chrome, Edge or Chromium, so that browser games can be opened, counted and closed."))
		}
		if !s.report.SeesTitles {
			add(true, nil, phrase("Games in other browsers are not seen"), phrase("This desktop does not let programs read window titles. Only games opened with Play are counted."))
		}
	}
	return list
}
