package run_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/textutil"
)

func findPromises(w http.ResponseWriter, r modeltest.Request) {
	todos := []map[string]any{}
	for _, match := range regexp.MustCompile(`\[§(\d+)\] (?:TODO: )?(\w+) will (send the quote|book the room)( tomorrow)?`).FindAllStringSubmatch(lastTurn(r), -1) {
		todos = append(todos, map[string]any{"action": match[3], "owner": match[2], "deadline": strings.TrimSpace(match[4]), "source": match[1]})
	}
	modeltest.Text(textutil.JSON(map[string]any{"todos": todos, "summary": []string{"A quiet day"}, "decisions": []string{}, "risks": []string{}}))(w, r)
}

func TestAnItemThatSeveralPartsGiveIsListedOnce(t *testing.T) {
	for _, id := range []string{"todo-extractor", "meeting-minutes"} {
		for _, lead := range []string{"", "TODO: "} {
			text := lead + "Dana will send the quote.\n\n" + lead + "Dana will book the room.\n\n" + strings.Repeat("Nothing much was said.\n\n", 250) +
				lead + "Dana will send the quote.\n\n" + lead + "Omar will book the room."
			b := bundledBench(t, findPromises).withContext(2500)
			markdown := b.succeed(on(id, text)).Markdown
			b.noticed("output.in-several-parts")
			equal(t, strings.Count(markdown, "send the quote"), 1)
			equal(t, strings.Count(markdown, "book the room"), 2)
			equal(t, strings.Count(markdown, "A quiet day") < 2, true)
		}
	}
}

func TestRepeatsWithinOnePartStay(t *testing.T) {
	b := ruledBench(t, addStars, modeltest.Text(`{"items": []}`)).withContext(900)
	result := b.succeed(on("birds", "★red kite\n\n"+strings.Repeat("The marsh lay still all day.\n\n", 100)+"★red kite\n\n★red kite"))
	equal(t, strings.Count(result.Markdown, "- red kite"), 2)
}

func TestTomorrowInTwoNotesIsTwoItems(t *testing.T) {
	day := "Dana will send the quote tomorrow.\n\n" + strings.Repeat("Nothing much was said.\n\n", 200)
	b := bundledBench(t, findPromises).withContext(2500).withWeek(day, day)
	contains(t, b.succeed(run.Request{Skill: "todo-extractor", Args: "--from-daily this week"}).Markdown, "2024-06-11", "2024-06-12")
	b.noticed("run.split")
}
