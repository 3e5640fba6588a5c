// Command wasm is the engine in a Web Worker. One instance serves requests one after another.
package main

import (
	"io"
	"net/http"

	"github.com/syumai/workers"

	"siyuan-copilot/wasm/internal/api"
	"siyuan-copilot/wasm/internal/bridge"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/script"
)

func main() {
	engine := api.Handler{Transport: bridge.Transport{}, Scripts: script.New(), Ask: bridge.Ask, LastSkill: &library.Last{}}
	// The workers package panics as a second response ends, so all replies share one. An empty line ends each.
	workers.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for {
			request := bridge.Next()
			ctx, cancel := request.Context(r.Context())
			engine.Serve(ctx, request.Route, request.Body, w)
			cancel()
			_, _ = io.WriteString(w, "\n") // This fails only when the worker is being ended.
		}
	}))
}
