package chess

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"agentforge/apps/chess-game/internal/store"
	"agentforge/internal/phrase"
	"agentforge/mcpx/serverkit"
)

// players names the two sides of a game.
func (c call) players(g store.Game) (first, second string) {
	you, computer := c.say(phrase.New("You")), c.say(phrase.New("Computer (about ${elo})", "elo", g.Elo))
	switch g.Color {
	case white:
		return you, computer
	case black:
		return computer, you
	}
	return cmp.Or(g.White, c.say(phrase.New("White"))), cmp.Or(g.Black, c.say(phrase.New("Black")))
}

func (c call) gameTitle(g store.Game) string {
	first, second := c.players(g)
	return phrase.Excerpt(first) + " – " + phrase.Excerpt(second)
}

type listArgs struct {
	Query string `json:"query" about:"Words from the players, event, date or result"`
	Page  int    `json:"page" min:"1" max:"1000000"`
}

type listAnswer struct {
	answer
	Games    []gameRow `json:"games"`
	Query    string    `json:"query"`
	Page     int       `json:"page"`
	Deleted  int64     `json:"last_deleted,omitempty"`
	Previous int       `json:"previous_page,omitempty"`
	Next     int       `json:"next_page,omitempty"`
}

type gameRow struct {
	ID     int64  `json:"id"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
	Live   bool   `json:"unfinished"`
}

func (c call) listGames(ctx context.Context, args listArgs) (a listAnswer, err error) {
	const pageSize = 8
	page := max(1, args.Page)
	games, err := c.search(ctx, args.Query, (page-1)*pageSize, pageSize+1)
	if err != nil {
		return a, err
	}
	if a.Deleted, err = c.store.LastDeleted(ctx); err != nil {
		return a, err
	}
	a.Games, a.Query, a.Page, a.Previous = []gameRow{}, args.Query, page, page-1
	if len(games) > pageSize {
		games, a.Next = games[:pageSize], page+1
	}
	a.facts = fmt.Sprintf("Page %d has %d games. More pages: %t.", page, len(games), a.Next > 0)
	for _, g := range games {
		detail := []string{c.say(phrase.New("Moves: ${count}", "count", (len(g.Moves)+1)/2))}
		for _, fact := range []string{string(g.Ending.Result), strings.TrimRight(g.Date, ".?"), g.Event} {
			if fact != "" {
				detail = append(detail, phrase.Excerpt(fact))
			}
		}
		row := gameRow{g.ID, c.gameTitle(g), strings.Join(detail, " · "), g.Live()}
		a.Games = append(a.Games, row)
		a.facts += fmt.Sprintf("\nGame %d: %s, %s", row.ID, row.Title, row.Detail)
	}
	err = c.global(&a.answer, "games", a)
	return a, err
}

// search finds games by the words that the list shows for them, in the reader's language or in English.
func (c call) search(ctx context.Context, text string, offset, limit int) ([]store.Game, error) {
	played, err := c.store.Played(ctx)
	if err != nil {
		return nil, err
	}
	query, english := store.ParseQuery(text), c
	english.Language = phrase.In(phrase.English)
	var own []int64
	for _, g := range played {
		if query.Matches(fmt.Sprintln(c.gameTitle(g), english.gameTitle(g), g.Date, g.Ending.Result)) {
			own = append(own, g.ID)
		}
	}
	return c.store.Search(ctx, query, own, offset, limit)
}

type openArgs struct {
	Game int64 `json:"game" min:"1" about:"A saved game's number; default: the current game"`
	Ply  *int  `json:"ply" min:"0" about:"Show the position after this many half-moves"`
}

// openGame shows a game at a ply. A game of the learner's opens at its end, an
// imported one at its start, and the current one where it was left.
func (c call) openGame(ctx context.Context, args openArgs) (answer, error) {
	t, err := c.gameTable(ctx, args.Game)
	switch {
	case err != nil:
		return answer{}, err
	case args.Ply != nil:
		t.Back = max(0, t.game.Len()-max(0, *args.Ply))
	case args.Game == 0:
	case t.saved.Imported():
		t.Back = t.game.Len()
	default:
		t.Back = 0
	}
	return c.put(ctx, t)
}

type namedArgs struct {
	Game int64 `json:"game" is:"required" title:"Game number" min:"1"`
}

func (c call) deleteGame(ctx context.Context, args namedArgs) (listAnswer, error) {
	g, err := c.store.Game(ctx, args.Game)
	if err != nil {
		return listAnswer{}, err
	}
	if err := c.store.Delete(ctx, g.ID); err != nil {
		return listAnswer{}, err
	}
	a, err := c.listGames(ctx, listArgs{})
	a.Message = c.say(phrase.New("Deleted ${game}.", "game", c.gameTitle(g)))
	return a, err
}

func (c call) previewDeleteGame(ctx context.Context, args namedArgs) (p serverkit.Plan, err error) {
	g, err := c.store.Game(ctx, args.Game)
	p.Sensitive, p.Summary = true, phrase.New("Delete game ${id}, ${game}. It can be brought back for ${days} days.",
		"id", g.ID, "game", c.gameTitle(g), "days", store.KeepDeletedDays)
	return p, err
}

type restoreArgs struct {
	Game int64 `json:"game" title:"Game number" min:"1"`
}

// restoreGame brings back a deleted game, or the last one for 0.
func (c call) restoreGame(ctx context.Context, args restoreArgs) (a listAnswer, err error) {
	last, err := c.store.LastDeleted(ctx)
	if err != nil {
		return a, err
	}
	id := cmp.Or(args.Game, last)
	if err := c.store.Restore(ctx, id); err != nil {
		return a, err
	}
	g, err := c.store.Game(ctx, id)
	if err != nil {
		return a, err
	}
	a, err = c.listGames(ctx, listArgs{})
	a.Message = c.say(phrase.New("Brought back ${game}.", "game", c.gameTitle(g)))
	return a, err
}
