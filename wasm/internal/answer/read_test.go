package answer

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
)

const todoList = `{"todos": {"type": "array", "items": {"type": "object", "required": ["action"], "properties": {
	"action": {"type": "string"}, "owner": {"type": "string", "grounded": true, "description": "Who does it."},
	"priority": {"enum": ["low", "high"]}, "hours": {"type": "integer", "minimum": 1}}}}}`

func parseSection(section string) (*Spec, diag.List) { return Parse(diag.WholeFile("s.md", section)) }

func specOf(t testing.TB, schema string) *Spec {
	t.Helper()
	spec, problems := parseSection(`{"type": "json", "schema": ` + schema + `, "errorRate": 0.05}`)
	if problems != nil {
		t.Fatal(problems.Report())
	}
	return spec
}

func codesOf(problems diag.List) string {
	codes := make([]string, len(problems))
	for i, d := range problems {
		codes[i] = strings.TrimPrefix(d.Code, "output.")
	}
	return strings.Join(codes, " ")
}

func TestEverySpellingGivesOneSchema(t *testing.T) {
	const want = `{"type":"object","properties":{"title":{"type":"string"},"type":{"type":"string"}},"required":["title","type"]}`
	for _, section := range []string{
		`{"type": "json", "schema": ` + want + `}`,
		`{"type": "json", "schema": {"title": {"type": "string", "grounded": true}, "type": {"type": "string"}}}`,
		"```json\n" + `{"schema": {"title": "string", "type": {"type": "string"}}}` + "\n```",
		`{type：“json”，schema: {'title': "string", "type": {"type": "string",}} /* lax */}`,
		want,
	} {
		if spec, problems := parseSection(section); spec == nil || string(spec.Schema()) != want {
			t.Errorf("%s: got %+v\n%s", section, spec, problems.Report())
		}
	}
}

func TestMistakesInASectionHaveAPlace(t *testing.T) {
	for section, want := range map[string]string{
		`{"type": "json"}`: "1:1 no-schema",
		`{"schema": {"a": {"type": "integer", "grounded": "source"}}}`: "1:50 misplaced-source",
		`{"schema": {"a": {"items": {"when": "to"}}}}`:                 "1:37 misplaced-when",
		`{"schema": {"a": {"when": true}}}`:                            "1:27 bad-keyword",
		`{"type": "xml", "schema": {}}`:                                "1:10 unknown-type",
		"{\"schema\": {\n\"a\": {\"type\": \"text\"}}}":                "2:15 unknown-type",
		"{\"schema\": {\n\"a\": {}\n\"b\": {}}}":                       "3:1 syntax",
		`{"schema": {"a": {"type": "string", "groundd": true}}}`:       "1:48 unknown-keyword",
		`{"schema": {"a": {"type": "number", "grounded": true}}}`:      "1:49 grounded-type",
		`{"schema": {"a": {"$ref": "https://a.test/s.json"}}}`:         "1:27 bad-ref",
		`{"schema": {"a": {"$ref": "#/properties/a"}}}`:                "1:18 tangled-schema",
		`{"schema": {"a": {"type": "string", "pattern": "(open"}}}`:    "1:12 bad-schema",
		`{"schema": {"a": {"type": "object", "required": "action"}}}`:  "1:49 bad-keyword",
	} {
		_, problems := parseSection(section)
		if len(problems) != 1 || fmt.Sprintf("%d:%d %s", problems[0].Line, problems[0].Column, codesOf(problems)) != want {
			t.Errorf("%s: want %s, got:\n%s", section, want, problems.Report())
		}
	}
}

func TestTheInstructionOutlinesTheSchema(t *testing.T) {
	const want = `{"todos": [{"action": string, "owner": string, "priority": "low" or "high", "hours": integer}, ...]}
- owner: Who does it; copy the exact words from the text, or write "" if it has none
- hours: minimum 1`
	if got := specOf(t, todoList).Instruction(); !strings.Contains(got, want) || !strings.Contains(got, "JSON") {
		t.Errorf("got:\n%s", got)
	}
}

func TestTheAnswerIsFoundHoweverAModelWritesIt(t *testing.T) {
	const want = `{"todos":[{"action":"写 {a}","priority":"high"}]}`
	spec := specOf(t, todoList)
	for _, reply := range []string{
		want,
		"Sure [1], here is - [ ] the list:\n```json\n" + want + "\n```\nAnything {else}?",
		want + "\n" + want,
		string(spec.Schema()) + "\n" + want,
		`[{"action": "写 {a}", "priority": "high"}]`,
		`{"result": ` + want + `}`,
		`{"Todos": [{"ACTION": "\u5199 {a}", "priority": "High", "hours": null}, {"action": ""}]}`,
		"{todos：[{'action': “写 {a}”，\"priority\": \"high\", // why\n},]}",
	} {
		if got, err := spec.Read(reply); string(got) != want {
			t.Errorf("%s: got %s, %v", reply, got, err)
		}
	}
}

func TestABadAnswerIsRefusedWithWhatToMend(t *testing.T) {
	spec := specOf(t, todoList)
	for reply, want := range map[string]string{
		"There are no todos.":                                       "holds no JSON",
		`{"todos": [{"action": "a"}, {"action": "b`:                 "stops before its end",
		`{"todos": [{"action": "a"} {"action": "b"}]}`:              "expected `,`",
		`{"todos": [{"action": "a"}]}, {"action": "b"}]}`:           "several",
		`{"todos": [{"action": "a"}]} {"todos": [{"action": "b"}]}`: "several",
		`{"todos": [{"action": "a", "action": "b"}]}`:               "twice",
		`{"tasks": []}`:     `lacks the key "todos"`,
		`{"todos": "none"}`: "todos must be of type array",
		`{"todos": [{"owner": "a"}, {"action": "b", "priority": "x"}]}`: "todos[0] lacks the key \"action\"\ntodos[1].priority must be one of",
		`{"todos": [{"action": "a", "hours": 0}]}`:                      "todos[].hours breaks the schema: minimum",
		`{"todos": [{"action": "a", "hours": 1.5}]}`:                    "integer",
		`{"todos": ` + strings.Repeat("[", 100_000):                     "nested too deeply",
	} {
		if data, err := spec.Read(reply); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %s, %v; want %s", reply, data, err, want)
		}
	}
}

func TestNoBeginningOfAnAnswerPassesForAllOfIt(t *testing.T) {
	spec := specOf(t, todoList)
	for _, reply := range []string{`{"todos": [{"action": "a [] b", "hours": 12}, {"action": "c"}]}`, `[{"action": "a"}, {"action": "b"}]`} {
		for end := range len(reply) {
			if data, err := spec.Read("Here:\n" + reply[:end]); err == nil {
				t.Errorf("%s was read as %s", reply[:end], data)
			}
		}
	}
}

func TestGroundingEmptiesWhatTheSourcesLack(t *testing.T) {
	sources := basisOf("张 三 和 **Sam Lee** 负责，ＱＡ 组协助。12日 Joanna helps", "Bob")
	for owner, kept := range map[string]bool{
		"张三": true, "sam  lee": true, "QA组": true, "bob": true, "": true, "Joanna": true,
		"王五": false, "Sam Li": false, "helps Bob": false, "Ann": false, "2日": false, "SamLee": true, "Jo": false,
	} {
		item := `{"todos":[{"action":"not in the input","owner":%q}]}`
		want, code := fmt.Sprintf(item, owner), ""
		if !kept {
			want, code = fmt.Sprintf(item, ""), "ungrounded"
		}
		if got, notices := specOf(t, todoList).Ground(fmt.Appendf(nil, item, owner), sources); string(got) != want || codesOf(notices) != code {
			t.Errorf("%q: got %s, %v", owner, got, notices)
		}
	}
}

func TestANameDoesNotRunIntoTheDayAfterIt(t *testing.T) {
	for _, c := range [][3]string{
		{"吴倩明天更新报价单。", "吴倩明", "吴倩"},
		{"欧阳静下周五前交稿。", "欧阳静下", "欧阳静"},
		{"方圆本月完成，方圆本周开工。", "方圆本", "方圆"},
		{"交给江海今天", "江海今", "江海"},
		{"王小明明天更新报价单。", "王小明", "王小明"},
		{"王小明天津出差。", "王小明", "王小明"},
		{"王小明年底前交稿。", "王小明", "王小明"},
		{"王小明天交稿。出席：王小明", "王小明", "王小明"},
		{"山本周五交稿。", "山本", "山本"},
	} {
		item := `{"todos":[{"action":"a","owner":%q}]}`
		got, notices := specOf(t, todoList).Ground(fmt.Appendf(nil, item, c[1]), basisOf(c[0]))
		if string(got) != fmt.Sprintf(item, c[2]) || (codesOf(notices) == "ran-into-day") != (c[1] != c[2]) {
			t.Errorf("%s: got %s, %v", c[0], got, notices)
		}
	}
}

func TestGroundingReachesListsAndReferences(t *testing.T) {
	spec := specOf(t, `{"$defs": {"name": {"type": "string", "grounded": true}},
		"lead": {"anyOf": [{"$ref": "#/$defs/name"}, {"type": "null"}]}, "people": {"type": "array", "items": {"$ref": "#/$defs/name"}}}`)
	data := []byte(`{"lead":"Zed","people":[`)
	for i := range 299 { // enough for the search to go by an index
		data = fmt.Appendf(data, `"Zed %d",`, i)
	}
	got, notices := spec.Ground(append(data, `"Tom","Sam"]}`...), basisOf("same tomorrow, Sam"))
	if string(got) != `{"lead":"","people":["Sam"]}` || !strings.HasPrefix(notices[len(notices)-1].Message, "293 more") {
		t.Errorf("got %s, %v", got, notices)
	}
}

func TestEmpty(t *testing.T) {
	spec := specOf(t, todoList)
	for data, want := range map[string]bool{
		`{"todos":[]}`: true, `{"todos":[],"count":0,"note":" "}`: true, `{"todos":[],"note":"x"}`: false, `{"count":0}`: false, `{"todos":["0"]}`: false,
	} {
		if spec.Empty([]byte(data)) != want {
			t.Errorf("%s: want %v", data, want)
		}
	}
}

func TestPartsMergeInOrderAndDisagreementIsReported(t *testing.T) {
	spec := specOf(t, `{"list": {"type": "array"}, "gist": "string", "mood": {"enum": ["up", "down"]}, "day": "string"}`)
	got, notices := spec.Merge([]json.RawMessage{
		[]byte(`{"list":[1,2],"gist":"a","mood":"up","day":""}`), []byte(`{"list":[],"gist":"b","mood":"down","day":"x"}`), []byte(`{"list":[2],"day":"x"}`),
	})
	if string(got) != `{"list":[1,2,2],"gist":"a\nb","mood":"up","day":"x"}` || codesOf(notices) != "parts-joined parts-disagree" {
		t.Errorf("got %s, %v", got, notices)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("Here:\n```json\n{'todos': [{action: \"a\\u00e9\\q\", \"owner\": null, hours: 2,}]}\n```")
	spec := specOf(f, todoList)
	f.Fuzz(func(t *testing.T, reply string) {
		_, _ = parseSection(reply)
		data, err := spec.Read(reply)
		if err != nil {
			return
		}
		if again, err := spec.Read(string(data)); !json.Valid(data) || !slices.Equal(again, data) {
			t.Errorf("%q was read as %s, and that as %s, %v", reply, data, again, err)
		}
		grounded, _ := spec.Ground(data, basisOf(reply))
		spec.Layout(grounded, reply)
	})
}
