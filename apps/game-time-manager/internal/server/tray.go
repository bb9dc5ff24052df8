package server

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"agentforge/apps/game-time-manager/internal/household"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/apps/game-time-manager/internal/rules"
	"agentforge/apps/game-time-manager/internal/wording"
	"agentforge/internal/phrase"
	"agentforge/mcpx/contract"
)

const statusURI = "gametime://status"

// A glance is what a visitor's tray and card depend on. They are refreshed
// when it changes, and so not at all while nothing happens.
type glance struct {
	revision int
	session  string
	excused  bool
	day      rules.Date
	reason   rules.Reason // of a block
	minutes  int          // left
	used     int          // minutes today, by all children, in a parent's view
}

func (v *visitor) glance(house *household.Snapshot) glance {
	verdict := house.Verdict(v.account, "")
	session, parent := v.Session()
	now := glance{revision: house.Revision, session: session, excused: house.Excused(v.account), day: house.Today(), minutes: wording.WholeMinutes(verdict.Total)}
	if verdict.Blocked() {
		now.reason = verdict.Reason
	}
	for _, child := range house.Children {
		if parent {
			now.used += wording.WholeMinutes(child.Usage.Days[now.day].Used)
		}
	}
	return now
}

// publish tells the clients when there is something new for one of them.
func (s *Server) publish() {
	s.mu.Lock()
	defer s.mu.Unlock()
	house, stale := s.engine.Snapshot(), false
	for v := range s.visitors {
		if now := v.glance(house); now != v.shown {
			v.shown, stale = now, true
		}
	}
	if s.engine.CalmEnded() {
		s.mcp.SendNotificationToAllClients(link.Summons, nil)
	}
	if stale {
		contract.Updated(s.mcp, statusURI)
	}
}

func (s *Server) readStatus(ctx context.Context, _ mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	v, house := visitorOf(ctx), s.engine.Snapshot()
	v.shown = v.glance(house)
	status := contract.Status{
		Translations: map[string]string{}, Attention: house.Seat(v.account).Attention, Autostart: house.Device.Autostart, Access: accessOn(house, v.account),
	}
	status.Session = v.shown.session
	for _, tag := range phrase.Installed().Tags() {
		status.Translations[tag] = wording.New(phrase.In(tag), house).Tray(v.account)
	}
	status.Text = status.Translations[phrase.English]
	delete(status.Translations, phrase.English)
	text, err := json.Marshal(struct {
		contract.Status
		Revision string `json:"revision"` // differs whenever the card may
	}{status, fmt.Sprint(v.shown.revision, v.shown.day, v.shown.used)})
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: statusURI, MIMEType: "application/json", Text: string(text)}}, err
}

// nobody is the person at a shared account until a child is chosen. It keeps
// what the parent said before set-up off that screen.
const nobody = "nobody"

// accessOn tells every app on an account who is there, and what they may use.
func accessOn(house *household.Snapshot, account string) contract.Access {
	children := house.ChildrenOn(account)
	a := contract.Access{Unguarded: !house.Ready(), Exempt: len(children) == 0}
	if child := house.Player(account); child != nil {
		a.Person, a.PersonName, a.NoChat, a.Apps = house.Device.Players[child.ID].Person, child.Name, child.NoChat, child.Apps
	} else if len(children) > 0 {
		a.Person, a.NoChat, a.Apps = nobody, true, sharedApps(children)
	}
	return a
}

// sharedApps returns the apps that all the children may use, or nil for every app.
func sharedApps(children []*household.Child) (shared []string) {
	for _, child := range children {
		if shared == nil {
			shared = slices.Clone(child.Apps)
		} else if child.Apps != nil {
			shared = slices.DeleteFunc(shared, func(id string) bool { return !slices.Contains(child.Apps, id) })
		}
	}
	return shared
}
