package skilltest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/run"
)

// Player answers from a recorded run, each exchange once. Order does not matter, since steps run at the same time.
type Player struct {
	saved RecordedRun
	// refusal, when set, replaces the explanation of a miss.
	refusal *diag.Kind

	mu     sync.Mutex
	unused []Exchange
	missed error
}

// NewPlayer returns a model that knows only the recorded run's answers.
func NewPlayer(saved RecordedRun) *Player {
	return &Player{saved: saved, unused: slices.Clone(saved.Calls)}
}

// Samples returns a model that answers from all the runs of a recording, for a page with no model.
// Its name and the clock are those of the first run.
func Samples(data []byte) (run.Model, time.Time, error) {
	recording, err := ParseRecording("samples", data)
	var all RecordedRun
	for _, saved := range recording.Runs {
		all.Model, all.Now, all.Calls = cmp.Or(all.Model, saved.Model), cmp.Or(all.Now, saved.Now), append(all.Calls, saved.Calls...)
	}
	player := NewPlayer(all)
	player.refusal = notASample
	return player, all.Now, err
}

// Resolve implements run.Model.
func (p *Player) Resolve(_ context.Context, _ model.Settings, skillID, _ string, _ func(model.Question) (bool, error)) (model.Choice, error) {
	return model.Choice{Target: model.Target{Endpoint: model.Endpoint{Name: "recording"}, Model: p.saved.Model, ContextTokens: p.saved.ContextTokens[skillID]}}, nil
}

// Stream implements run.Model.
func (p *Player) Stream(_ context.Context, _ model.Target, request model.Request, on func(model.Delta)) (model.Reply, error) {
	exchange, err := p.claim(questionOf(request))
	if err != nil {
		return model.Reply{}, err
	}
	if on != nil && exchange.Reply.Content != "" {
		on(model.Delta{Text: exchange.Reply.Content})
	}
	return model.Reply{Message: model.Replying(exchange.Reply.Content, exchange.Reply.ToolCalls), Usage: exchange.Usage, Streamed: true}, exchange.err()
}

// Recorded returns the run, and the first request that it had no answer to. A run may have carried on after that.
func (p *Player) Recorded() (RecordedRun, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.saved, p.missed
}

func (p *Player) claim(request question) (Exchange, error) {
	asked := request.text()
	p.mu.Lock()
	defer p.mu.Unlock()
	nearest, shared := "", -1
	for i, exchange := range p.unused {
		recorded := exchange.Request.text()
		if recorded == asked {
			p.unused = slices.Delete(p.unused, i, i+1)
			return exchange, nil
		}
		if length := sharedPrefix(recorded, asked); length > shared {
			nearest, shared = recorded, length
		}
	}
	miss := noRecording.New()
	if p.refusal != nil {
		miss = p.refusal.New()
	} else if name := changedPicture(p.unused, request); name != "" {
		miss = pictureChanged.New(name)
	} else if nearest != "" {
		miss = requestChanged.New(around(nearest, shared), around(asked, shared))
	}
	if p.missed == nil {
		p.missed = miss
	}
	return Exchange{}, miss
}

// changedPicture names one that was recorded with other content, if there is any.
func changedPicture(recorded []Exchange, asked question) string {
	hashes := map[string]string{}
	for _, exchange := range recorded {
		for _, image := range exchange.Request.images() {
			hashes[image.Name] = image.SHA256
		}
	}
	for _, image := range asked.images() {
		if was, known := hashes[image.Name]; known && was != image.SHA256 {
			return image.Name
		}
	}
	return ""
}

func sharedPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

func around(text string, offset int) string {
	const before, after = 24, 40
	return strings.ToValidUTF8(text[max(offset-before, 0):min(offset+after, len(text))], "")
}
