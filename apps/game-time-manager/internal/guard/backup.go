package guard

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"agentforge/apps/game-time-manager/internal/clock"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/ledger"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/internal/textfile"
	"agentforge/mcpx/contract"
)

const (
	backupFormat  = "agentforge-game-time/1"
	largestBackup = 64 << 20
	longestDay    = 25 * time.Hour
)

// A backup holds no PIN, not even as a hash: it is often saved where the child
// can read it, and four digits are soon tried.
type backup struct {
	Format   string            `json:"format"`
	Made     time.Time         `json:"made"`
	Zone     string            `json:"zone"`
	Children []savedChild      `json:"children"`
	Games    []games.Game      `json:"games"`
	Names    map[string]string `json:"names"`
	Ignored  []string          `json:"ignored"`
	History  ledger.History    `json:"history"`
}

type savedChild struct {
	ID      string      `json:"id"`
	Name    string      `json:"name"`
	Account string      `json:"account"`
	NoChat  bool        `json:"no_chat"`
	Apps    []string    `json:"apps,omitzero"`
	Rules   rules.Rules `json:"rules"`
}

func (c *call) backup(args pathArgs) (savedReply, error) {
	f := c.state.Family
	h, err := c.history(allTime(), f.Children)
	if err != nil {
		return savedReply{}, err
	}
	b := backup{Format: backupFormat, Made: c.now(), Zone: f.Zone, Games: f.Games, Names: f.Names, Ignored: f.Ignored, History: h}
	for _, child := range f.Children {
		b.Children = append(b.Children, savedChild{child.ID, child.Name, child.Account, child.NoChat, child.Apps, child.Rules})
	}
	data, err := json.Marshal(b)
	if err != nil {
		return savedReply{}, err
	}
	return c.saveFile(args.Path, ".json", data)
}

func (c *call) readBackup(path string) (b backup, err error) {
	if path, err = fullPath(path); err != nil {
		return b, err
	}
	var data []byte
	c.unlocked(func() {
		err = service.As(c.from.account, func() error {
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
				return cmp.Or(err, errors.New("it is not a file"))
			}
			data, err = textfile.Read(path, largestBackup)
			return err
		})
	})
	if err != nil {
		return b, refuse("${path} could not be read (${why}). Nothing was changed.", vars{"path": path, "why": causeOf(err)})
	}
	if json.Unmarshal(data, &b) != nil || b.Format != backupFormat || !b.sound() {
		return b, refuse("${path} is not a Game Time backup, or is damaged. Nothing was changed.", vars{"path": path})
	}
	newcomers := 0
	for _, saved := range b.Children {
		same := c.named(saved.Name)
		if same == nil {
			newcomers++
		}
		if _, nameErr := c.checkName(saved.Name, same); cmp.Or(nameErr, saved.Rules.Check()) != nil {
			return b, cmp.Or(nameErr, saved.Rules.Check())
		}
	}
	if len(c.state.Family.Children)+newcomers > mostChildren {
		return b, refuse("Game Time keeps at most ${max} children.", vars{"max": mostChildren})
	}
	return b, nil
}

// sound is false for what no guard could have written, such as negative use.
func (b backup) sound() bool {
	ids, names := map[string]bool{"": true}, map[string]bool{}
	for _, child := range b.Children {
		name := strings.ToLower(oneLine(child.Name))
		if ids[child.ID] || names[name] {
			return false
		}
		ids[child.ID], names[name] = true, true
	}
	_, isZone := clock.Zone(b.Zone)
	return isZone && len(b.Children) > 0 && !slices.ContainsFunc(b.History.Days, func(d ledger.Day) bool {
		t := d.Tally
		date, err := rules.ParseDate(string(d.Date))
		return err != nil || date != d.Date || min(t.Used, t.Granted, t.Earned, t.ExtraSpent, t.Budgeted()) < 0 || max(t.Used, t.Granted, t.Earned) > longestDay
	})
}

func (g *Guard) named(name string) *ledger.Child {
	children := g.state.Family.Children
	if i := slices.IndexFunc(children, func(c *ledger.Child) bool { return strings.EqualFold(c.Name, oneLine(name)) }); i >= 0 {
		return children[i]
	}
	return nil
}

func (c *call) describeBackup(b backup) string {
	all := []string{c.say("The rules, games and history of ${when} come back. The PINs and later history stay.", vars{"when": c.stamp(b.Made)})}
	for _, saved := range b.Children {
		all = append(all, c.say("${name}: ${rules}", vars{"name": saved.Name, "rules": c.describeRules(saved.Rules)}))
	}
	return c.sentences(all...)
}

func (c *call) previewRestore(args pathArgs) (contract.Preview, error) {
	b, err := c.readBackup(args.Path)
	return contract.Preview{Summary: c.describeBackup(b)}, err
}

// restore adds to what is there. Children are matched by name, and of two
// records of one day the one with more play wins, so it never refunds time.
func (c *call) restore(args pathArgs) (reply, error) {
	b, err := c.readBackup(args.Path)
	if err != nil {
		return reply{}, err
	}
	have, err := c.history(allTime(), c.state.Family.Children)
	if err != nil {
		return reply{}, err
	}
	ids := map[string]string{"": ""}
	for _, saved := range b.Children {
		if ids[saved.ID] = fmt.Sprint("child-", c.nextID()); c.named(saved.Name) != nil {
			ids[saved.ID] = c.named(saved.Name).ID
		}
	}
	missing := b.History.MissingFrom(have, ids, c.nextID)
	if err := c.store.Import(c.ctx, missing); err != nil {
		return reply{}, refuse("The backup could not be stored (${why}). Nothing was changed.", vars{"why": err.Error()})
	}
	summary := c.describeBackup(b)
	c.commit(change{summary: summary, apply: func() { c.adopt(b, ids, missing.Days) }})
	r, err := c.parent(page{})
	r.Message = summary
	return r, err
}

func (c *call) adopt(b backup, ids map[string]string, days []ledger.Day) {
	f := &c.state.Family
	for _, saved := range b.Children {
		child := c.named(saved.Name)
		if child == nil {
			child = &ledger.Child{ID: ids[saved.ID], Name: oneLine(saved.Name), Account: saved.Account}
			if !slices.Contains(service.Accounts(), saved.Account) { // a backup from another computer
				child.Account = c.from.account
			}
			f.Children = append(f.Children, child)
		}
		child.Rules, child.NoChat, child.Apps = saved.Rules, saved.NoChat, saved.Apps
	}
	for _, d := range days {
		if d.Date >= rules.DateOf(c.now()).Add(-daysKept) {
			c.child(d.Child).Usage.Edit(d.Date, func(t *rules.Tally) { *t = d.Tally })
		}
	}
	names := map[string]string{}
	maps.Copy(names, b.Names)
	maps.Copy(names, f.Names)
	f.Games, f.Names, f.Ignored = games.Merge(f.Games, b.Games), names, b.Ignored
	c.setZone(b.Zone)
	c.library.installed = c.findInstalled(c.accounts())
	c.relist()
}
