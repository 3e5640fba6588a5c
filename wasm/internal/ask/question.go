package ask

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

// These keep the prompt under 2,000 tokens whatever the library and the request.
const (
	mostCandidates   = 20
	listTokens       = 1100
	requestRunes     = 300
	descriptionRunes = 110
	triggerRunes     = 40
)

// none is no skill's command, since it holds a space.
const none = "no skill"

// question is one model call, whose answer is an object with these properties.
type question struct {
	instructions, request string
	examples              []agent.Example
	properties            object
}

// shortlist keeps skills that share no term too, while there is room: they may be described in another language.
func shortlist(ranked []candidate, chinese bool) (listed []candidate) {
	tokens := 0
	for _, c := range ranked {
		description := c.Description.En
		if chinese {
			description = c.Description.Zh
		}
		c.line = fmt.Sprintf("- %s: %s", c.ID, siyuan.Excerpt(description, descriptionRunes))
		if len(c.Triggers) > 0 {
			c.line += " (" + siyuan.Excerpt(strings.Join(c.Triggers, ", "), triggerRunes) + ")"
		}
		// The answer's outline names each id again.
		if tokens += model.EstimateTokens(c.line + c.ID); len(listed) == mostCandidates || tokens > listTokens {
			break
		}
		listed = append(listed, c)
	}
	return listed
}

// choosing lists the skills by name, not by rank, so that a local server can reuse its work on the last request.
func choosing(listed []candidate, text string) question {
	closest := none
	if listed[0].score > 0 {
		closest = listed[0].ID
	}
	sort.SliceStable(listed, func(a, b int) bool { return listed[a].ID < listed[b].ID })
	q := question{
		instructions: "Choose the skill that does what the user asks. The closest by its words is not always right.\n\n",
		request:      hinted(text, closest), examples: examples(listed, run.LanguageOf(text)),
	}
	var ids []string
	for _, c := range listed {
		q.instructions, ids = q.instructions+c.line+"\n", append(ids, c.ID)
	}
	q.instructions += "- " + none + ": any other request"
	q.properties = object{"skill": object{"enum": append(ids, none)}}
	return q
}

func hinted(request, closest string) string { return request + "\n(closest: " + closest + ")" }

// examples pair requests that fit nothing with triggers. Without them, a small model hardly ever answers "no skill".
func examples(listed []candidate, language string) (turns []agent.Example) {
	unfit := []string{"Call me a taxi", "How tall is Mount Everest?"}
	if language == "Chinese" {
		unfit = []string{"叫一辆出租车", "珠穆朗玛峰有多高"}
	}
	add := func(request, id string) {
		turns = append(turns, agent.Example{Input: hinted(siyuan.Excerpt(request, triggerRunes), id), Answer: textutil.JSON(object{"skill": id})})
	}
	for _, c := range slices.Backward(listed) {
		i := slices.IndexFunc(c.Triggers, func(trigger string) bool { return run.LanguageOf(trigger) == language })
		if i >= 0 && len(unfit) > 0 {
			add(unfit[0], none)
			add(c.Triggers[i], c.ID)
			unfit = unfit[1:]
		}
	}
	return turns
}
