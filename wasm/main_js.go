// Command wasm is the engine in a Web Worker. One instance serves one request.
package main

import (
	"io"
	"net/http"
	"time"

	"github.com/syumai/workers"

	"siyuan-copilot/wasm/internal/api"
	"siyuan-copilot/wasm/internal/bridge"
	"siyuan-copilot/wasm/internal/script"
)

// idleBeforeRehearsal lets a request that is already waiting go first.
const idleBeforeRehearsal = 50 * time.Millisecond

func main() {
	rehearsal := time.AfterFunc(idleBeforeRehearsal, func() { _ = api.Rehearse(io.Discard) })
	engine := api.Handler{Transport: bridge.Transport{}, Scripts: script.New(), Unzip: bridge.Unzip, Ask: bridge.Ask}
	workers.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		rehearsal.Stop()
		ctx, cancel := bridge.Context(r.Context())
		defer cancel()
		engine.ServeHTTP(w, r.WithContext(ctx))
	}))
	// A promise that settles after the response, as one does on Stop, would call into a program that has exited.
	select {}
}
