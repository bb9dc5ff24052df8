package guard

import (
	"cmp"
	"encoding/json"
	"errors"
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
	// These two are as in [ledger.Family], and absent from a backup of release 1.0.
	Former     []formerChild             `json:"former,omitempty"`
	EveryChild map[string]rules.GameRule `json:"every_child,omitzero"`
}

type formerChild struct {
	ID   string `json:"id"`
	Name string `json:"name"`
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
	h, err := c.history(allTime(), c.everyone())
	if err != nil {
		return savedReply{}, err
	}
	b := backup{Format: backupFormat, Made: c.now(), Zone: f.Zone, Games: f.Games, Names: f.Names, Ignored: f.Ignored, EveryChild: f.EveryChild, History: h}
	for _, child := range f.Children {
		b.Children = append(b.Children, savedChild{child.ID, child.Name, child.Account, child.NoChat, child.Apps, child.Rules})
	}
	for _, child := range f.Former {
		b.Former = append(b.Former, formerChild{child.ID, child.Name})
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
		same := named(c.state.Family.Children, saved.Name)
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
	for _, child := range b.Former {
		if ids[child.ID] || oneLine(child.Name) == "" {
			return false
		}
		ids[child.ID] = true
	}
	shared := rules.Default()
	shared.Games = b.EveryChild
	_, isZone := clock.Zone(b.Zone)
	return isZone && shared.Check() == nil && len(b.Children) > 0 && !slices.ContainsFunc(b.History.Days, func(d ledger.Day) bool {
		t := d.Tally
		date, err := rules.ParseDate(string(d.Date))
		return err != nil || date != d.Date || min(t.Used, t.Granted, t.Earned, t.ExtraSpent, t.Budgeted()) < 0 || max(t.Used, t.Granted, t.Earned) > longestDay
	})
}
