package server

import (
	"agentforge/apps/game-time-manager/internal/changes"
	"agentforge/apps/game-time-manager/internal/link"
	"agentforge/internal/phrase"
)

func (c *call) sync(report link.Report) (link.Orders, error) {
	orders, notices := c.engine.Sync(c.ctx, c.Account, report)
	for _, n := range notices {
		orders.Notices = append(orders.Notices, c.Notice(n))
	}
	return orders, nil
}

func (c *call) permit(wish changes.OneGame) (link.Permit, error) {
	game, err := c.FindGame(wish.Game)
	if err != nil {
		return link.Permit{}, err
	}
	if v := c.engine.Permit(c.ctx, c.Account, game.ID); v.Blocked() {
		return link.Permit{}, phrase.Said(c.Reason(v))
	}
	return link.Permit{Game: game}, nil
}
