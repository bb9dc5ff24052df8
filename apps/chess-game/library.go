package chess

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"agentforge/apps/chess-game/internal/phrase"
	"agentforge/apps/chess-game/internal/store"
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
	Query string `json:"query"`
	Page  int    `json:"page"` // from 1
}

type listAnswer struct {
	answer
	Games    []gameRow `json:"games"`
	Query    string    `json:"query"`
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
	games, err := c.store.Games(ctx, strings.TrimSpace(args.Query), (page-1)*pageSize, pageSize+1)
	if err != nil {
		return a, err
	}
	a.Games, a.Query, a.Previous = []gameRow{}, args.Query, page-1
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

type openArgs struct {
	Game int64 `json:"game"`
	Ply  *int  `json:"ply"`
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

func (c call) deleteGame(ctx context.Context, args gameArgs) (listAnswer, error) {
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
