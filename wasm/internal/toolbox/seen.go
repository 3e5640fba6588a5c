package toolbox

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

var (
	errUnseen = diag.Define(diag.Error, "tools.unseen",
		"Nothing was written: a result was cut short, and this would remove or change text that the model was not given, such as “{text}”.",
		"没有写入：有工具结果被截断，而此次写入会删除或修改模型没有读到的内容，例如“{text}”。").
		WithFix("Read a smaller block by its id, and change that one.", "请按 ID 读取较小的块，再修改该块。")
	warnRestKept = diag.Define(diag.Warning, "tools.rest-kept",
		"The text was read only up to a cut, so what follows the cut is left as it is.", "文本只读到截断处，因此其后的内容保持不变。")
)

// seen is what a run has read of the workspace, and how much of that its models were given.
type seen struct {
	mu       sync.Mutex
	readings []workspace.Reading
	// results has the letters of each result that a model was given.
	results []string
	cuts    []cut
}

// cut is a result that was too long. withheld is empty for one from an earlier turn.
type cut struct{ shown, withheld string }

func (s *seen) read(reading workspace.Reading) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readings = append(s.readings, reading)
}

// latest is a block or note as the run last read it.
func (s *seen) latest(id string) (workspace.Reading, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, reading := range slices.Backward(s.readings) {
		if reading.Holds(id) {
			return reading.Of(id)
		}
	}
	return workspace.Reading{}, false
}

func (s *seen) hasRead(id string) bool {
	_, found := s.latest(id)
	return found
}

// wrote brings the readings up to date with one of the run's own writes.
func (s *seen) wrote(outcome workspace.Outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	follow, readings := outcome.Following(), s.readings
	s.readings = nil
	for _, reading := range readings {
		if after, ok := follow(reading); ok {
			s.readings = append(s.readings, after)
		}
	}
}

func (s *seen) shown(result, withheld string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	result, wasCut := tool.WithoutCutMark(result)
	if s.results = append(s.results, letters(result)); wasCut {
		s.cuts = append(s.cuts, cut{result, withheld})
	}
}

var notText = textutil.Pattern(`\{: [^}\n]*\}|\\[nt]`)

// letters is what Markdown, kramdown and JSON have in common of a text.
func letters(text string) string {
	isSign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	return strings.Join(strings.FieldsFunc(notText().ReplaceAllString(text, ""), isSign), "")
}

// completed adds to an answer that stops where a read of one of the sources was cut all that the cut withheld.
func (s *seen) completed(answer string, sources ...string) (string, diag.List) {
	const sameEnding = 16
	s.mu.Lock()
	defer s.mu.Unlock()
	answer, marked := tool.WithoutCutMark(answer)
	for _, c := range slices.Backward(s.cuts) {
		ending := strings.TrimRight(c.shown, " \n")
		space, ending := c.shown[len(ending):], ending[max(len(ending)-sameEnding, 0):]
		isRest := func(source string) bool { return strings.HasSuffix(source, ending+space+c.withheld) }
		if text := strings.TrimRight(answer, " \n"); c.withheld != "" && slices.ContainsFunc(sources, isRest) && (marked || strings.HasSuffix(text, ending)) {
			return text + space + c.withheld, diag.List{warnRestKept.New()}
		}
	}
	return answer, nil
}

// require refuses, once a result has been cut, a write that takes a line out of whole which no model was given.
// Where whole has a line several times, one result must have held them all.
func (s *seen) require(write *workspace.Write, whole string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.cuts) == 0 {
		return nil
	}
	kept, times := lineCounts(write.After), lineCounts(whole)
	for line := range strings.Lines(write.Before) {
		text := letters(line)
		if kept[text]--; text == "" || kept[text] >= 0 {
			continue
		}
		if !slices.ContainsFunc(s.results, func(result string) bool { return strings.Count(result, text) >= max(times[text], 1) }) {
			return errUnseen.New(siyuan.Excerpt(line, excerptRunes))
		}
	}
	return nil
}

func lineCounts(text string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(text) {
		counts[letters(line)]++
	}
	return counts
}
