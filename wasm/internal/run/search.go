package run

// A skill's `search`: what is looked for, in the first turn and in a follow-up.

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/gather"
	"siyuan-copilot/wasm/internal/retrieve"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/template"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
)

// searchStep keeps the search's trace apart from the model's own calls.
const searchStep = "search"

var (
	noWorkspace = diag.Define(diag.Error, "run.no-workspace", "/{skill} searches your notes, so it needs SiYuan.", "/{skill} 要搜索你的笔记，需要连接思源。").
			WithFix("Run it in SiYuan.", "请在思源中运行。").
			WithCommandFix("Run it in the plugin. The command needs SIYUAN_BASE_URL or SIYUAN_TOKEN.")
	noQuestion = diag.Define(diag.Error, "run.no-question", "/{skill} has nothing to search for.", "/{skill} 没有可检索的问题。").
			WithFix("Write the question after the command, or select it.", "请在命令后面写上问题，或先选中问题。")
	badPassages = diag.Define(diag.Error, "run.bad-passages", "The test's sources are not a list of passages: {cause}", "测试给出的来源不是片段列表：{cause}")
	noSource    = diag.Define(diag.Info, "run.no-source", "Nothing on this was found in your notes{narrowing}, so the model was not asked.",
		"笔记中没有找到相关内容{narrowing}，因此没有询问模型。").
		WithFix("Try other words, or a wider search.", "可以换个说法，或放宽搜索范围。")
)

// NothingToSend is Render's error for a search that finds nothing.
var NothingToSend = diag.Define(diag.Error, "run.nothing-to-send", "/{skill} has no sources, so it would send no request.", "/{skill} 没有找到来源，不会发送请求。")

// searched is what a turn's search was and what it found.
type searched struct {
	asked searchArguments
	// earlier were sent in the turns before. fresh are new, the best first.
	earlier, fresh []Passage
	newestFirst    bool
	// shrinks is true while a request that is too long can be made with fewer passages.
	shrinks bool
	millis  int64
}

type searchArguments struct {
	Query    string `json:"query"`
	FollowUp string `json:"followUp,omitempty"`
	Notebook string `json:"notebook,omitempty"`
	Folder   string `json:"folder,omitempty"`
	Tag      string `json:"tag,omitempty"`
	Period   string `json:"period,omitempty"`
}

// checkSearch also lets typed words stand in for the selection of a skill that searches for them.
func (j *job) checkSearch(ctx context.Context) error {
	switch search := j.skill.Search; {
	case search == nil:
	case j.tools.Notes() == nil:
		return noWorkspace.New(j.skill.ID)
	case j.scope != skill.InputSelection || !blank(j.input) || !search.Query.Uses("arguments"):
	case blank(j.bound.Words):
		// In `--period 上个月谁值班`, the question has gone into the period.
		if _, err := j.searchQuery(ctx); gather.BadPeriod.Matches(err) {
			return err
		}
		return noQuestion.New(j.skill.ID)
	default:
		j.scope = skill.InputNone
	}
	return nil
}

// search gives a result only when there is nothing to ask the model about.
func (j *job) search(ctx context.Context) (*Result, error) {
	if j.skill.Search == nil {
		return nil, nil
	}
	began := time.Now()
	query, err := j.searchQuery(ctx)
	if err != nil {
		return nil, err
	}
	s := &j.searched
	s.earlier, s.newestFirst = j.earlierPassages(), j.skill.Search.NewestFirst
	if s.fresh, err = j.findPassages(ctx, query); err != nil {
		return nil, err
	}
	s.millis = time.Since(began).Milliseconds()
	if j.showSources(s.all()); len(s.all()) > 0 || j.skill.Search.Optional || len(j.attachments.references) > 0 {
		return nil, nil
	}
	j.traceSearch()
	notice := noSource.New(s.asked.narrowing())
	j.notify(notice)
	reply := notice.Text().En
	if j.inChinese() {
		reply = notice.Text().Zh
	}
	return &Result{Reply: reply, Insert: j.skill.Insert, Acted: j.acted, Kept: j.keep(response{})}, nil
}

func (j *job) searchQuery(ctx context.Context) (query retrieve.Query, err error) {
	search, asked := j.skill.Search, &j.searched.asked
	render := func(t *template.Template) (text string) {
		if t != nil && err == nil {
			text, err = t.Render(ctx, j.vars, j.Now)
		}
		return strings.TrimSpace(text)
	}
	query = retrieve.Query{
		Text: render(search.Query), Notebook: render(search.Notebook), Folder: render(search.Folder), Tag: render(search.Tag),
		OnePerNote: search.OnePerNote, Now: j.Now,
	}
	// A long question takes its room from the passages.
	const usualQuestion, longestTraced = 200, 200
	beyond := max(utf8.RuneCountInString(query.Text)-usualQuestion, 0)
	query.Budget = cmp.Or(search.Size, max(retrieve.DefaultBudget-beyond, retrieve.DefaultBudget/2))
	*asked = searchArguments{Query: textutil.Cut(query.Text, longestTraced), Notebook: query.Notebook, Folder: query.Folder, Tag: query.Tag, Period: render(search.Period)}
	if err != nil {
		return query, err
	}
	if asked.Period != "" {
		var ok bool
		if query.From, query.To, ok = dates.Period(asked.Period, j.Now); !ok {
			return query, gather.BadPeriod.New(asked.Period)
		}
		asked.Period = strings.TrimSpace(dayOf(query.From) + " ~ " + dayOf(query.To))
	}
	if blank(query.Text) && !search.Optional && len(j.skill.Steps) == 0 {
		return query, noQuestion.New(j.skill.ID)
	}
	if len(j.request.Refinements) > 0 {
		asked.FollowUp = j.lastRefinement().Instruction
	}
	return query, j.exceptInput(ctx, &query)
}

// exceptInput leaves out the line of the command and the text that is searched for, which would match best of all.
func (j *job) exceptInput(ctx context.Context, query *retrieve.Query) error {
	in, search := j.request.Input, j.skill.Search
	readsInput := !blank(j.input) && (search.Query.Uses("selection") || search.Query.Uses("input"))
	if search.OtherNotes || search.Query.Uses("document") || readsInput && j.isAll(j.scope) || readsInput && in.BlockID == in.DocID {
		query.ExceptNote = in.DocID
		return nil
	}
	if in.BlockID != "" && blank(in.Block+in.Selection) {
		query.ExceptBlocks = []string{in.BlockID}
	}
	if !readsInput || !j.hasBlocks() || j.scope == skill.InputNone {
		return nil
	}
	blocks, err := j.blocksOf(ctx, j.scope)
	if err != nil {
		return err
	}
	for _, leaf := range blocks.Leaves() {
		query.ExceptBlocks = append(query.ExceptBlocks, leaf.ID)
	}
	return nil
}

// earlierPassages come from the last turn's trace where a stored thread has nothing kept.
func (j *job) earlierPassages() []Passage {
	if earlier := j.kept().Passages; earlier != nil || len(j.request.Refinements) == 0 {
		return earlier
	}
	return tracedPassages(j.lastRefinement())
}

// tracedPassages is nil for a turn whose record is gone, or was cut.
func tracedPassages(turn Refinement) (passages []Passage) {
	for _, use := range turn.Tools {
		if use.Name == skill.SearchTool && use.Step == searchStep && json.Unmarshal([]byte(use.Result), &passages) != nil {
			return nil
		}
	}
	return passages
}

// findPassages searches for a follow-up together with the first question, which "who decided that?" needs,
// and by itself, which a new topic needs. Those two share half of the size when there are passages already.
func (j *job) findPassages(ctx context.Context, query retrieve.Query) (fresh []Passage, err error) {
	s := &j.searched
	texts, room := []string{query.Text}, query.Budget
	switch followUp := s.asked.FollowUp; {
	case followUp == "":
	case len(s.earlier) > 0:
		texts, room = []string{followUp + "\n" + query.Text, followUp}, room/2
	default:
		texts = append(texts, followUp+"\n"+query.Text, followUp)
	}
	lists, err := j.givenPassages()
	if lists != nil || err != nil {
		texts = nil
	}
	for _, query.Text = range texts {
		found, err := retrieve.Find(ctx, j.tools.Notes(), query)
		if err != nil {
			return nil, err
		}
		lists = append(lists, passagesOf(found))
	}
	for _, passage := range inTurns(lists...) {
		if slices.ContainsFunc(slices.Concat(s.earlier, fresh), func(other Passage) bool { return passage.repeats(other, query.OnePerNote) }) {
			continue
		}
		if room -= passage.size(); room < 0 && len(texts) > 1 && fresh != nil {
			break
		}
		fresh = append(fresh, passage)
	}
	return fresh, err
}

// givenPassages are a test's, in place of any search.
func (j *job) givenPassages() ([][]Passage, error) {
	if j.Tools.Intercept == nil {
		return nil, nil
	}
	result, answered := j.Tools.Intercept(toolbox.Call{Name: skill.SearchTool, Arguments: textutil.JSON(j.searched.asked), Builtin: true})
	if !answered {
		return nil, nil
	}
	var given []Passage
	if err := json.Unmarshal([]byte(textutil.JSON(result.Data)), &given); err != nil {
		return nil, badPassages.New(err)
	}
	for i := range given {
		given[i].Number = 0
	}
	return [][]Passage{given}, nil
}

func passagesOf(found []retrieve.Passage) (passages []Passage) {
	for _, p := range found {
		passages = append(passages, Passage{
			ID: p.ID, NoteID: p.NoteID, Title: p.Title, Path: p.Path, Heading: p.Heading, Date: dayOf(p.Date),
			Text: p.Markdown, Blocks: p.Blocks, Own: p.Own,
		})
	}
	return passages
}

// inTurns takes each list's first before any list's second.
func inTurns(lists ...[]Passage) (all []Passage) {
	for rank, total := 0, len(slices.Concat(lists...)); len(all) < total; rank++ {
		for _, list := range lists {
			all = append(all, list[min(rank, len(list)):min(rank+1, len(list))]...)
		}
	}
	return all
}

// repeats is true if the block that matched is in the other passage already.
func (p Passage) repeats(other Passage, onePerNote bool) bool {
	return p.NoteID == other.NoteID && (onePerNote || strings.Contains(other.Text, p.Text) || p.ID != p.NoteID && slices.Contains(other.Blocks, p.ID))
}

func dayOf(day time.Time) string {
	if day.IsZero() {
		return ""
	}
	return day.Format(time.DateOnly)
}

func (a searchArguments) narrowing() diag.Text {
	var en, zh []string
	for _, limit := range [][3]string{{"notebook ", "笔记本 ", a.Notebook}, {"folder ", "目录 ", a.Folder}, {"tag ", "标签 ", a.Tag}, {"period ", "时间 ", a.Period}} {
		if limit[2] != "" {
			en, zh = append(en, limit[0]+limit[2]), append(zh, limit[1]+limit[2])
		}
	}
	if en == nil {
		return diag.Text{}
	}
	return diag.Words(" ({limits})", "（{limits}）", diag.Words(strings.Join(en, ", "), strings.Join(zh, "，")))
}

// traceSearch reports all that was sent so far, so that a test or a stored thread can be given the same.
func (j *job) traceSearch() {
	s := j.searched
	j.emit(Event{Step: searchStep, Tool: &tool.Trace{
		Name: skill.SearchTool, Arguments: textutil.JSON(s.asked), Result: textutil.JSON(append([]Passage{}, s.all()...)), OK: true, Outside: true, Millis: s.millis,
	}})
}
