// Command wasm is the engine in a Web Worker. One instance serves one request.
package main

import (
	"net/http"

	"github.com/syumai/workers"

	"siyuan-copilot/wasm/internal/api"
	"siyuan-copilot/wasm/internal/bridge"
	"siyuan-copilot/wasm/internal/script"
)

func main() {
	engine := api.Handler{Transport: bridge.Transport{}, Scripts: script.New(), Ask: bridge.Ask}
	workers.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := bridge.Context(r.Context())
		defer cancel()
		engine.ServeHTTP(w, r.WithContext(ctx))
	}))
	// A promise that settles after the response, as one does on Stop, would call into a program that has exited.
	select {}
}
