package server

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"agentforge/apps/game-time-manager/internal/engine"
	"agentforge/apps/game-time-manager/internal/family"
	"agentforge/apps/game-time-manager/internal/games"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/service"
	"agentforge/internal/card"
	"agentforge/mcpx/contract"
)

func (h *house) choices() string {
	house := h.Snapshot()
	house.Family.Inbox = nil
	encoded, _ := json.Marshal([]any{house.Family, house.Device.Choices})
	return string(encoded)
}

func TestBadInputIsRefusedWithItsCauseAndChangesNothing(t *testing.T) {
	h := newHousehold(t)
	h.parent("add_exception", vars{"kind": "holiday", "from": "2027-02-01", "to": "2027-02-07", "minutes": 90})
	before := h.choices()
	for _, c := range []struct{ tool, args, cause string }{
		{"grant", `{"minutes": 0}`, "from 1 to 1440, not 0"},
		{"pause", `{"minutes": -5}`, "from 1 to 1440, not -5"},
		{"add_chore", `{"name": " ", "minutes": 5}`, "Give the chore a name"},
		{"add_chore", `{"name": "Dishes", "minutes": -5}`, "from 0 to 240"},
		{"move_bedtime", `{"minutes": 30}`, "has no bedtime"},
		{"set_rules", `{"monday_hours": "whenever"}`, "not a range of hours"},
		{"set_rules", `{"carry_over_minutes": -1}`, "time bank"},
		{"grant", `{"minutes": 100000}`, "not 100000"},
		{"grant", `{"minutes": 1e30}`, "whole number"},
		{"grant", `{"minutes": 1.5}`, "whole number"},
		{"grant", `{"minutes": 5, "child": "Zoe"}`, "The children are Mia"},
		{"grant", `{"minuets": 5}`, "minuets"},
		{"set_rules", `{"daily_minutes": -1}`, "from 0 to 1440"},
		{"set_rules", `{"weekly_minutes": 10081}`, "from 0 to 10080"},
		{"set_rules", `{"daily_minutes": 90, "weekly_minutes": 60}`, "does not fit in a week"},
		{"set_rules", `{"daily_minutes": 30, "bedtime": "25:00"}`, "not a time of day"},
		{"set_rules", `{"bedtime": "07:00"}`, "both 07:00"},
		{"set_rules", `{"hours": "18:00-16:00"}`, "ends before it starts"},
		{"set_rules", `{"hours": "15-17, 16-18"}`, "overlap"},
		{"set_rules", `{"hours": "21:00-22:00", "bedtime": "20:00"}`, "all after bedtime"},
		{"set_rules", `{"break_minutes": 10}`, "both numbers"},
		{"set_rules", `{"grace_seconds": 99999}`, "from 0 to 600"},
		{"set_rules", `{"preset": "lenient"}`, "no preset"},
		{"set_rules", `{"clear": ["everything"]}`, "cannot be cleared"},
		{"set_game_rule", `{"game": "Roblox", "rule": "limited"}`, "from 1 to 1440"},
		{"set_game_rule", `{"game": "Pong 9", "rule": "free"}`, "no game called"},
		{"add_exception", `{"kind": "grounding", "from": "2027-03-09", "to": "2027-03-01"}`, "before the first"},
		{"add_exception", `{"kind": "grounding", "from": "2026-01-01"}`, "already past"},
		{"add_exception", `{"kind": "grounding", "from": "2027-02-30"}`, "not a date"},
		{"add_exception", `{"kind": "holiday", "from": "2027-02-07", "minutes": 5}`, "overlap"},
		{"add_exception", `{"kind": "holiday"}`, "how many minutes"},
		{"add_game", fmt.Sprintf(`{"name": "Gone", "path": %q}`, filepath.Join(t.TempDir(), "game")), "does not exist"},
		{"add_game", `{"name": "Nothing"}`, "program"},
		{"add_game", `{"url": "javascript:alert(1)"}`, "not a web address"},
		{"add_child", `{"name": " mia "}`, "already a child"},
		{"add_child", `{"name": "Ben", "account": "no such account"}`, "no account named"},
		{"remove_child", `{"child": "Mia"}`, "only child"},
		{"set_family", `{"time_zone": "Local"}`, "not a time zone"},
		{"answer", `{"item": 999, "answer": "yes"}`, "answered already"},
	} {
		var args vars
		if err := json.Unmarshal([]byte(c.args), &args); err != nil {
			t.Fatal(err)
		}
		h.asParent(c.tool, args).refused(c.cause)
	}
	equal(t, "the family's settings", h.choices(), before)
}

func TestAFailedSetUpLeavesNothingBehind(t *testing.T) {
	h := newHouse(t, wednesday())
	h.start()
	h.call("status", nil).refused("not set up yet")
	h.call("setup", vars{"pin": "12", "child": "Mia"}).refused("from 4 to 64")
	h.call("setup", vars{"pin": parentPIN, "child": " "}).refused("a name")
	h.call("setup", vars{"pin": parentPIN, "child": "Mia", "path": filepath.Join(t.TempDir(), "game")}).refused("does not exist")
	equal(t, "unguarded", h.tray().Unguarded, true)
	h.start()
	h.must("home", nil).shows("Welcome to Game Time")
}

func TestSetUpOffersTheInstalledGames(t *testing.T) {
	h := newHouse(t, wednesday())
	h.pc.installed = []games.Game{{ID: "kart", Name: "Kart", Source: games.Steam}, {ID: "paint", Name: "Paint", Source: games.Steam}}
	h.start()
	h.must("home", nil).shows("Kart", "Paint")
	h.send("setup", vars{"pin": parentPIN, "child": "Mia", "preset": "school", "offered": "kart,paint", "games": "kart", "autostart": true},
		vars{contract.CallerKey: contract.Button}).shows(`"token"`, "Two last steps")
	var o overviewReply
	h.parent("overview", nil).into(&o)
	equal(t, "games", strings.Join(o.Games, ","), "Kart")
	equal(t, "inbox", len(o.Inbox), 0)
	equal(t, "starts at login", *h.tray().Autostart, true)
}

func TestAPreviewSaysTheChangeAndMakesNone(t *testing.T) {
	h := newHousehold(t)
	before := h.choices()
	var p contract.Preview
	h.parent("preview_set_rules", vars{"daily_minutes": 45, "sunday_minutes": 90, "clear": []string{"weekly"}}).into(&p)
	equal(t, "summary", p.Summary, "New for Mia: No weekly limit. Monday to Saturday 45 min, Sunday 1 h 30 min.")
	h.parent("preview_grant", vars{"minutes": 20}).into(&p)
	equal(t, "summary", p.Summary, "Mia gets 20 min more today.")
	h.parent("preview_set_game_rule", vars{"game": "roblox", "rule": "banned"})
	h.parent("preview_add_exception", vars{"kind": "grounding"})
	h.parent("preview_add_child", vars{"name": "Ben"})
	equal(t, "the family's settings", h.choices(), before)
}

func TestARequestIsAnsweredInOneStep(t *testing.T) {
	h := newHousehold(t)
	ask := vars{"minutes": 15, "reason": "I [finished](http://x.test)\nmy homework"}
	h.must("request_time", ask).shows("Waiting for a parent")
	h.call("request_time", ask).refused("only just asked")
	equal(t, "time left", h.status().Remaining, 7200)
	h.parent("home", nil).shows(`I \\[finished\\](http://x.test) my homework`)
	h.parent("answer", vars{"item": h.told(family.Asked).ID, "answer": "no"})
	h.must("home", nil).shows("A parent said no")

	h.must("request_time", ask)
	seen := h.told(family.Asked).ID
	h.wait(requestRest)
	h.must("request_time", vars{"minutes": 240})
	h.asParent("answer", vars{"item": seen, "answer": "yes"}).refused("has changed")
	h.parent("answer", vars{"item": h.told(family.Asked).ID, "answer": "yes"})
	equal(t, "time left", h.status().Remaining, 7200+240*60)
	equal(t, "inbox", len(h.inbox()), 0)
}

func TestNewGamesAndUnknownProgramsGoToTheInbox(t *testing.T) {
	h := newHousehold(t)
	h.play("roblox", 10*time.Second)
	h.parent("answer", vars{"item": h.told(family.NewGame).ID, "answer": "ban"})
	h.call(link.PermitTool, vars{"game": "Roblox"}).refused("not allowed")

	dir := t.TempDir()
	for _, name := range []string{"spaceblast.exe", "typing-tutor.exe"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(name), 0o755); err != nil {
			t.Fatal(err)
		}
		h.pc.run(games.Process{Account: service.Self(), Path: filepath.Join(dir, name), Unknown: true})
	}
	h.wait(unknownAfter - time.Minute)
	equal(t, "inbox", len(h.inbox()), 0)
	h.wait(2 * time.Minute)
	h.pc.running = h.pc.running[1:]
	for _, it := range h.inbox() {
		h.parent("answer", vars{"item": it.ID, "answer": map[bool]string{true: "yes", false: "no"}[strings.HasSuffix(it.Detail, "spaceblast.exe")]})
	}
	h.wait(time.Minute)
	equal(t, "inbox", len(h.inbox()), 0)
	h.must(link.PermitTool, vars{"game": "spaceblast"}).shows(strings.ReplaceAll(filepath.Join(dir, "spaceblast.exe"), `\`, `\\`)) // as JSON has it
}

func TestEndingAHolidayDoesNotChargeItToTheWeek(t *testing.T) {
	h := newHousehold(t)
	h.parent("add_exception", vars{"kind": "holiday", "to": "2027-01-15", "minutes": 180})
	equal(t, "time left", h.status().Remaining, 180*60)
	h.play("roblox", 5*time.Minute)
	h.sleep(oneDay)
	h.parent("remove_exception", nil)
	equal(t, "time left", h.status().Remaining, 7200)
}

func TestAChildsChatFollowsTheParentsChoice(t *testing.T) {
	h := newHousehold(t)
	equal(t, "no chat", h.tray().NoChat, false)
	h.parent("edit_child", vars{"chat": false})
	equal(t, "no chat", h.tray().NoChat, true)
	parents := h.visit("a parent's account")
	equal(t, "the parent's own account", parents.tray().Person == "" && !parents.tray().NoChat, true)
	parents.call("choose_player", vars{"child": "Mia"}).refused("another account")
}

func TestProtectionSaysPlainlyWhatIsWeak(t *testing.T) {
	h := newHousehold(t)
	h.parent("add_child", vars{"name": "Ben"})
	h.report(link.Report{Blind: []string{"Opera"}})
	h.parent("parent", vars{"page": "protection"}).shows(
		"can show tampering, but not prevent it", "Mia, Ben: the account is the one you are using", "Mia, Ben: no PIN", "Opera does not say which site it shows", "Turn on protection")
}

func TestEveryButtonOfEveryScreenNamesATool(t *testing.T) {
	h := newHousehold(t)
	h.play("roblox", 10*time.Second)
	h.must("request_time", vars{"minutes": 5})
	h.parent("add_exception", vars{"kind": "holiday", "minutes": 30})
	shown := []answer{h.must("home", nil), h.must("home", vars{"page": "ask"})}
	h.parent("add_child", vars{"name": "Ben"})
	shown = append(shown, h.must("home", nil), h.send("home", nil, vars{contract.LanguageKey: "zh"}))
	for _, name := range []string{"today", "time", "special", "rules", "games", "game", "add", "family", "new_child", "child", "protection"} {
		shown = append(shown, h.parent("parent", vars{"page": name, "game": "roblox"}))
	}
	shown[3].shows("谁在玩")
	for _, a := range shown {
		for _, verb := range card.Verbs(a.card()) {
			if name, own := strings.CutPrefix(verb, "gametime/"); own && h.tools()[name].Name == "" {
				t.Errorf("no tool is called %s", verb)
			}
		}
	}
}

// The page keeps its scroll position between cards that refresh alike, which would open the parent's view below the inbox.
func TestScreensThatRefreshAreToldApart(t *testing.T) {
	h := newHousehold(t)
	shown := []answer{h.must("home", nil), h.parent("add_child", vars{"name": "Ben"}), h.must("home", nil), h.parent("home", nil)}
	refreshes := map[string]bool{}
	for _, a := range shown {
		var screen struct{ Refresh json.RawMessage }
		if h.check(json.Unmarshal(a.card(), &screen)); screen.Refresh != nil {
			refreshes[string(screen.Refresh)] = true
		}
	}
	equal(t, "kinds of refresh", len(refreshes), 3)
}

func TestStatusIsAnnouncedOnlyWhenItChanges(t *testing.T) {
	h := newHousehold(t)
	h.play("roblox", time.Minute)
	announcements := func(d time.Duration) (n int) {
		for v := range h.server.visitors {
			for range d / engine.MaxTick {
				before := v.shown
				if h.wait(engine.MaxTick); v.shown != before {
					n++
				}
			}
		}
		return n
	}
	equal(t, "while idle", announcements(5*time.Minute), 0)

	heard := make(chan struct{}, 100)
	h.client.OnNotification(func(mcp.JSONRPCNotification) { heard <- struct{}{} })
	h.check(h.client.Subscribe(t.Context(), mcp.SubscribeRequest{Params: mcp.SubscribeParams{URI: statusURI}})) //nolint:staticcheck // right for this protocol version
	h.pc.start("roblox")
	equal(t, "for a start and a minute", announcements(90*time.Second), 2)
	<-heard
	equal(t, "tray", h.tray().Text, "Mia: 1 h 58 min left")
}

func TestTheDaysUseIsInTheParentsViewAfterARestart(t *testing.T) {
	h := newHousehold(t)
	h.play("roblox", 3*time.Minute)
	h.reboot(time.Minute)
	h.parent("home", nil).shows("Played today: 3 min", "Roblox")
	spans := h.history().Spans
	equal(t, "one span", slices.Equal(spans, []family.Span{{Day: rules.DateOf(wednesday()), Child: family.ID(h.tray().Person), Device: h.Snapshot().Device.Pen.Device, Game: "roblox", From: wednesday(), To: wednesday().Add(3 * time.Minute)}}), true)
}
