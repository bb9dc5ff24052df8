package guard

import (
	"slices"
	"strings"

	"agentforge/apps/game-time-manager/internal/clock"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/pin"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/mcpx/contract"
)

type setupArgs struct {
	PIN      string `json:"pin"`
	Child    string `json:"child"`
	ChildPIN string `json:"child_pin"`
	Preset   string `json:"preset"`
	// Offered and Games are ids, with commas between. What was offered and not chosen is not a game.
	Offered   string `json:"offered"`
	Games     string `json:"games"`
	Path      string `json:"path"`
	Autostart *bool  `json:"autostart"`
}

func (c *call) setup(args setupArgs) (secretReply, error) {
	if c.ready() {
		return secretReply{}, refuse("Game Time is already set up. Unlock with the parent PIN to change it.", nil)
	}
	if err := checkNewPIN(args.PIN); err != nil {
		return secretReply{}, err
	}
	parents := pin.New(args.PIN, c.config.PINCost)
	child, err := c.newChild(args.Child, "", args.Preset, args.ChildPIN, parents)
	if err != nil {
		return secretReply{}, err
	}
	family, chosen := &c.state.Family, strings.Split(args.Games, ",")
	if strings.TrimSpace(args.Path) != "" {
		game, err := games.FromPath("", args.Path)
		if err != nil {
			return secretReply{}, err
		}
		game = game.Among(c.knownToCaller())
		family.Games, chosen = append(family.Games, game), append(chosen, game.ID)
	}
	family.Ignored = slices.DeleteFunc(strings.Split(args.Offered, ","), func(id string) bool { return id == "" || slices.Contains(chosen, id) })
	c.setZone(clock.LocalZone())
	family.EveryChild = map[string]rules.GameRule{}
	c.welcome(child)
	family.PIN, family.Autostart, family.Scope, c.state.Lost = parents, args.Autostart, c.config.Scope, false
	r := secretReply{Recovery: c.renewRecoveryCode()}
	c.tick(c.ctx, true)
	c.seat(c.from.account).settingUp = c.caller == contract.Button
	// The parent has only just typed the PIN. But a game that is running would end on their view.
	if c.caller == contract.Button && len(c.playing(child)) == 0 {
		r.Token = c.beginParentMode()
	}
	r.reply, err = c.home(homeArgs{})
	r.Message, r.text = c.done(c.sentences(c.say("Game Time is ready for ${name}.", vars{"name": child.Name}), c.describeRules(child.Rules))), ""
	return r, err
}

// knownToCaller stands in for the library, which has no account to search before set-up.
func (c *call) knownToCaller() []games.Game {
	return games.Merge(c.library.catalogue, c.findInstalled([]string{c.from.account}))
}

func (c *call) setupCard() (reply, error) {
	var found []vars
	var ids []string
	for _, game := range c.knownToCaller() {
		if game.Source != games.BuiltIn && !strings.Contains(game.ID, ",") {
			found, ids = append(found, vars{"id": game.ID, "name": game.Name}), append(ids, game.ID)
		}
	}
	return c.show("setup", vars{"lost": c.state.Lost, "found": found, "offered": strings.Join(ids, ",")})
}

// finishPage ends set-up in the window. The accounts come before protection,
// because the service that then takes over has no parent unlocked.
func (c *call) finishPage() vars {
	var children []vars
	var elsewhere []string
	for _, child := range c.state.Family.Children {
		accounts := c.accountChoices()
		for _, account := range accounts {
			account["child"], account["name"], account["icon"] = child.ID, child.Name, "user-round"
			if account["id"] == child.Account {
				account["icon"] = "check"
			}
		}
		away := child.Account != c.from.account
		if away {
			elsewhere = append(elsewhere, child.Name)
		}
		children = append(children, vars{
			"name": child.Name, "account": service.AccountName(child.Account), "accounts": accounts,
			"away": away, "administrator": service.IsAdministrator(child.Account),
		})
	}
	return vars{"children": children, "elsewhere": c.list(elsewhere), "service": c.config.Service}
}

// childrenPage is where a child is added or changed from.
func (c *call) childrenPage() page {
	if c.seat(c.from.account).settingUp {
		return page{Page: "finish"}
	}
	return page{Page: "family"}
}
