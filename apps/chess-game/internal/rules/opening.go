package rules

import (
	"sync"

	"github.com/corentings/chess/v2/opening"
)

// An Opening is a named way to start a game.
type Opening struct {
	ECO  string `json:"eco"`
	Name string `json:"name"`
}

// book is built on first use: it takes a moment and some megabytes, which the
// other apps in the binary should not pay.
var book = sync.OnceValue(func() *opening.BookECO {
	decoding.Lock()
	defer decoding.Unlock()
	return opening.NewBookECO()
})

// Opening is the most specific named opening that the game has followed.
func (g Game) Opening() Opening {
	if g.Len() == 0 || g.positions[0].String() != StartFEN {
		return Opening{}
	}
	found := book().Find(g.moves)
	if found == nil {
		return Opening{}
	}
	return Opening{found.Code(), found.Title()}
}
