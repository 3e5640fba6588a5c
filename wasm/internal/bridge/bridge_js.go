// Package bridge is the engine's only contact with JavaScript: fetch, and questions to the page.
package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"syscall/js"
)

// binding is the object that web/engine/worker.ts shares with this instance.
func binding() js.Value { return js.Global().Get("context").Get("binding") }

// Request is one of the page's.
type Request struct {
	Route, Body string
	stopped     js.Value
}

// Next waits for the page's next request.
func Next() Request {
	request, _ := Await(context.Background(), binding().Call("next")) // It never rejects.
	return Request{Route: request.Get("route").String(), Body: request.Get("body").String(), stopped: request.Get("stopped")}
}

// Context returns a context that ends when the user presses Stop. The workers package never cancels its own.
func (r Request) Context(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	go func() {
		_, _ = Await(ctx, r.stopped)
		cancel()
	}()
	return ctx, cancel
}

// Ask puts a question to the page and waits for its answer. The methods are listed in web/engine/routes.ts.
func Ask(ctx context.Context, method string, question, answer any) error {
	encoded, err := json.Marshal(question)
	if err != nil {
		return err
	}
	reply, err := Await(ctx, binding().Call("ask", method, string(encoded)))
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(reply.String()), answer)
}

// Await waits for a promise.
func Await(ctx context.Context, promise js.Value) (js.Value, error) {
	type outcome struct {
		value js.Value
		err   error
	}
	settled := make(chan outcome, 1)
	var fulfilled, rejected js.Func
	settle := func(o outcome) {
		fulfilled.Release()
		rejected.Release()
		settled <- o
	}
	fulfilled = js.FuncOf(func(_ js.Value, args []js.Value) any {
		settle(outcome{value: args[0]})
		return nil
	})
	rejected = js.FuncOf(func(_ js.Value, args []js.Value) any {
		settle(outcome{err: errors.New(js.Global().Get("String").Invoke(args[0]).String())})
		return nil
	})
	promise.Call("then", fulfilled, rejected)
	select {
	case o := <-settled:
		return o.value, o.err
	case <-ctx.Done():
		return js.Undefined(), context.Cause(ctx)
	}
}
