package windowtest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

var pageSocket = regexp.MustCompile(`/socket/\d+/\d+/WebPage`)

// An inspector speaks WebKit's remote inspector protocol. It connects on first
// use and again after a failure, so it follows the app from window to window.
type inspector struct {
	address  string
	conn     *websocket.Conn
	target   string
	contexts []int // one for each document, oldest first; some may have gone
	lastID   int
}

// A message is an answer or an event, from the inspector or from its target.
type message struct {
	ID     int
	Method string
	Error  *struct{ Message string }
	Result outcome
	Params struct {
		Message    string
		TargetInfo struct{ TargetID, Type string }
		Context    struct {
			ID   int
			Type string
		}
	}
}

type outcome struct {
	WasThrown bool
	Result    struct {
		Value                 any
		ObjectID, Description string
	}
}

// A refusal is the target's answer to one request. The connection is still good.
type refusal string

func (r refusal) Error() string { return string(r) }

// evaluate returns the string that script's promise gives, in the newest
// document for which where holds.
func (in *inspector) evaluate(where, script string) (value string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	defer func() {
		if err != nil && !errors.As(err, new(refusal)) {
			in.close()
		}
	}()
	if in.conn == nil {
		if err := in.connect(ctx); err != nil {
			return "", err
		}
	}
	document, err := in.find(ctx, cmp.Or(where, "window === top"))
	if err != nil {
		return "", err
	}
	promise, err := in.request(ctx, "Runtime.evaluate", map[string]any{"expression": script, "contextId": document, "emulateUserGesture": true})
	if err != nil {
		return "", err
	}
	settled, err := in.request(ctx, "Runtime.awaitPromise", map[string]any{"promiseObjectId": promise.Result.ObjectID})
	value, _ = settled.Result.Value.(string)
	return value, err
}

func (in *inspector) find(ctx context.Context, where string) (int, error) {
	// A round trip first, which also reads the events that tell of new documents.
	if _, err := in.request(ctx, "Runtime.enable", nil); err != nil {
		return 0, err
	}
	for _, id := range slices.Backward(in.contexts) {
		answer, err := in.request(ctx, "Runtime.evaluate", map[string]any{"expression": where, "contextId": id})
		if err != nil && !errors.As(err, new(refusal)) {
			return 0, err
		}
		if answer.Result.Value == true {
			return id, nil
		}
	}
	return 0, refusal("no document where " + where)
}

func (in *inspector) connect(ctx context.Context) error {
	response, err := http.Get("http://" + in.address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	index, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	path := pageSocket.Find(index)
	if path == nil {
		return errors.New("the app has no page")
	}
	if in.conn, _, err = websocket.Dial(ctx, "ws://"+in.address+string(path), nil); err != nil { //nolint:bodyclose // Dial closes it
		return err
	}
	in.conn.SetReadLimit(-1)
	for in.target == "" {
		if _, err := in.read(ctx); err != nil {
			return err
		}
	}
	_, err = in.request(ctx, "Page.enable", nil) // without it, no document is announced
	return err
}

func (in *inspector) request(ctx context.Context, method string, params map[string]any) (outcome, error) {
	in.lastID++
	inner, err := json.Marshal(map[string]any{"id": in.lastID, "method": method, "params": params})
	if err != nil {
		return outcome{}, err
	}
	err = wsjson.Write(ctx, in.conn, map[string]any{
		"id": 0, "method": "Target.sendMessageToTarget", "params": map[string]string{"targetId": in.target, "message": string(inner)},
	})
	for err == nil {
		var m message
		switch m, err = in.read(ctx); {
		case m.ID != in.lastID:
		case m.Error != nil:
			return outcome{}, refusal(m.Error.Message)
		case m.Result.WasThrown:
			return outcome{}, refusal(m.Result.Result.Description)
		default:
			return m.Result, nil
		}
	}
	return outcome{}, err
}

// read returns the target's next message, or an empty one after any other.
func (in *inspector) read(ctx context.Context) (m message, err error) {
	var outer message
	if err := wsjson.Read(ctx, in.conn, &outer); err != nil {
		return m, err
	}
	switch {
	case outer.Error != nil:
		return m, errors.New(outer.Error.Message)
	case outer.Method == "Target.targetDestroyed":
		return m, errors.New("the page has gone")
	case outer.Method == "Target.targetCreated" && outer.Params.TargetInfo.Type == "page" && in.target == "":
		in.target = outer.Params.TargetInfo.TargetID
	case outer.Method == "Target.dispatchMessageFromTarget":
		err = json.Unmarshal([]byte(outer.Params.Message), &m)
	}
	if m.Method == "Runtime.executionContextCreated" && m.Params.Context.Type == "normal" {
		in.contexts = append(in.contexts, m.Params.Context.ID)
	}
	return m, err
}

func (in *inspector) close() {
	if in.conn != nil {
		_ = in.conn.CloseNow() // it may be broken already
	}
	*in = inspector{address: in.address}
}
