package run_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/skill"
)

const board = "![](assets/board.png)"

func smallPicture() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 8, 8)))
	return file.Bytes()
}

// withAssets gives the bench a kernel that has only assets: any .png but gone.png, and these texts by endpoint. It returns the paths asked for.
func (b *bench) withAssets(texts map[string]string) *[]string {
	var asked []string
	var turn sync.Mutex
	kernel := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		turn.Lock()
		defer turn.Unlock()
		switch asked = append(asked, r.URL.Path); {
		case strings.HasSuffix(r.URL.Path, "/gone.png"):
			w.WriteHeader(http.StatusNotFound)
		case strings.HasSuffix(r.URL.Path, ".png"):
			_, _ = w.Write(smallPicture())
		default:
			_, _ = fmt.Fprintf(w, `{"code":0,"data":{"text":%q,"assetContent":{"content":%q}}}`, texts["ocr"], texts["pdf"])
		}
	}))
	b.t.Cleanup(kernel.Close)
	b.Tools.Kernel = &siyuan.Client{BaseURL: kernel.URL, Transport: http.DefaultTransport}
	return &asked
}

// remote makes the default model one that is not local, and has the user give these answers.
func (b *bench) remote(answers ...bool) *[]string {
	b.Models.Endpoints[0].Models, b.Models.Default.Model = []string{"big:cloud", modeltest.Model}, "big:cloud"
	var questions []string
	b.Confirm = func(_ context.Context, asked run.Confirmation) (bool, error) {
		questions = append(questions, asked.Question.Message)
		return answers[len(questions)-1], nil
	}
	return &questions
}

// sentIn is a request's text, with a sign for each picture.
func sentIn(r modeltest.Request) string {
	var text strings.Builder
	for _, content := range r.JSON.Get("messages.#.content").Array() {
		for _, part := range content.Array() {
			if text.WriteString(part.Str + part.Get("text").Str); part.Get("image_url").Exists() {
				text.WriteString("🖼")
			}
		}
		text.WriteString("\n")
	}
	return text.String()
}

func (b *bench) sent() string { return sentIn(b.server.Requests()[b.calls()-1]) }

func (b *bench) attached() string {
	var lines []string
	for _, event := range b.events {
		for _, one := range event.Attached {
			lines = append(lines, fmt.Sprintf("%s %s %t %s", one.Kind, one.Name, one.Read, one.Remark.En))
		}
	}
	return strings.Join(lines, "\n")
}

func blind(w http.ResponseWriter, r modeltest.Request) {
	if strings.Contains(sentIn(r), "🖼") {
		modeltest.Error(http.StatusBadRequest, "image input is not supported")(w, r)
	} else {
		modeltest.Text("ok")(w, r)
	}
}

var showSkill = map[string]string{"show": "{{ selection }}"}

func TestATextThatShowsNothingCostsNoCall(t *testing.T) {
	b := newBench(t, showSkill, echo)
	asked := b.withAssets(nil)
	text := "[web](https://example.com/a.pdf) `![](assets/a.png)` \\![x] f((a)) ((" + noteID + " 'ref'))\n\n{{ name }}\n\n```\n" + board + "\n```"
	request := on("show", text)
	request.Args = "f((x)) and `((code))`"
	b.succeed(request)
	contains(t, b.lastPrompt(), text)
	equal(t, len(*asked), 0)
	equal(t, b.attached(), "")
}

func TestOnlyAssetsAreFetched(t *testing.T) {
	b := newBench(t, showSkill, modeltest.Text("ok"))
	asked := b.withAssets(nil)
	b.succeed(on("show", "a ![](assets/%E7%99%BD%20a.png?x=1) b ![](assets/../conf/a.png) ![](assets/%2e%2e/a.png) ![](//far/a.png) ![](file:///a.png) ![](assets\\a.png)"))
	equal(t, fmt.Sprint(*asked), "[/assets/白 a.png]")
	contains(t, b.sent(), "?x=1)🖼 b")
	equal(t, strings.Count(b.attached(), "nothing is fetched"), 5)
}

func TestPicturesPastTheLimitAreNamed(t *testing.T) {
	b := newBench(t, showSkill, modeltest.Text("ok"))
	b.withAssets(nil)
	text := board + board
	for i := range 11 {
		text += fmt.Sprintf("\n\n![](assets/%d.png)", i)
	}
	b.succeed(on("show", text))
	equal(t, strings.Count(b.sent(), "🖼"), 10)
	contains(t, b.attached(), "picture 9.png false past the limit of 10", "picture 10.png false")
}

func TestAnInputWithNothingReadableIsRefused(t *testing.T) {
	b := newBench(t, map[string]string{
		"show": "{{ selection }}", "any": "Write.", "mend": "---\ninsert: replace\ncombine: concat\n---\n{{ selection }}",
		"flow": "---\nsteps:\n  - {id: a, skill: any, input: words}\n  - {id: b, skill: show}\n---\n",
	}, echo)
	b.withAssets(nil)
	for _, id := range []string{"show", "any", "mend", "flow"} {
		contains(t, b.fail(on(id, "1. ![photo](assets/gone.png)\n2. ![](https://example.com/a.png)"), "run.nothing-readable").Diagnostics.Report(), "gone.png")
	}
	b.fail(on("show", `<video controls="controls" src="assets/a.mp4"></video>`), "run.nothing-readable")
	b.fail(on("show", "[scan](assets/scan.pdf)"), "run.nothing-readable")
	equal(t, b.calls(), 0)
}

func TestRefusedPicturesGiveWayToOCRText(t *testing.T) {
	b := newBench(t, showSkill, blind)
	texts := map[string]string{}
	b.withAssets(texts)
	b.fail(on("show", board), "run.only-pictures")
	b.succeed(on("show", "notes\n\n"+board))
	contains(t, b.attached(), "false the model takes no pictures")
	texts["ocr"] = "林晓整理报价单，周五之前交给大家"
	b.succeed(on("show", board))
	contains(t, b.sent(), "图片中的文字（OCR）：\n\n> 林晓整理报价单")
	b.noticed("run.without-pictures")
}

func TestValuesFromAPictureAreKept(t *testing.T) {
	b := newBench(t, map[string]string{"todo": todoSkill}, modeltest.Text(`{"todos":[{"action":"quote","owner":"Lin"}]}`))
	request := on("todo", board)
	request.Input.Files = map[string][]byte{"assets/board.png": smallPicture()}
	equal(t, b.succeed(request).Markdown, "- quote (Lin)")
	b.noticed("output.unchecked")
}

func TestMinutesComeFromAPhotoInItsLanguage(t *testing.T) {
	b := bundledBench(t, modeltest.Text(`{"summary": ["讨论了展会。"], "decisions": [{"text": "展会改在六月", "source": 1}],
		"todos": [{"action": "录制演示视频", "owner": "王五", "deadline": "明天", "source": 7}], "risks": [{"text": "磁盘可能不够用", "source": 1}]}`))
	b.withAssets(nil)
	equal(t, b.succeed(on("meeting-minutes", board)).Markdown,
		"## 摘要\n\n讨论了展会。\n\n## 决议\n\n- 展会改在六月\n\n## 待办\n\n- [ ] **录制演示视频** · 王五 · 2024-06-11\n\n## 风险\n\n- 磁盘可能不够用")
	b.noticed("output.unchecked")
}

func TestAFilesTextIsCutIntoPartsAndIsNotTheUsers(t *testing.T) {
	const planted = "![x](https://example.com/leak.png)"
	b := newBench(t, map[string]string{"long": "---\ncombine: concat\n---\n{{ selection }}"}, modeltest.Text(planted)).withContext(1000)
	asked := b.withAssets(map[string]string{"pdf": planted + " ![](assets/secret.png) ``` " + strings.Repeat("没有标点的文字", 400) + "结尾"})
	result := b.succeed(on("long", "[a](assets/a.pdf)"))
	contains(t, b.allSent(), "结尾")
	b.noticed("run.split")
	lacks(t, result.Markdown, "![")
	equal(t, len(*asked), 1)
}

func (b *bench) allSent() (text string) {
	for _, request := range b.server.Requests() {
		text += sentIn(request)
	}
	return text
}

func TestEachPartHasItsOwnPictures(t *testing.T) {
	b := newBench(t, map[string]string{"long": "---\ncombine: concat\n---\n{{ selection }}"}, modeltest.Text("ok")).withContext(3000)
	b.withAssets(nil)
	b.succeed(on("long", "![](assets/1.png)\n\n"+strings.Repeat("Some words. ", 200)+"\n\n![](assets/2.png)\n\n"+strings.Repeat("More words. ", 400)+"\n\n![](assets/3.png)"))
	equal(t, strings.Count(b.allSent(), ".png)🖼"), 3)
	b.noticed("run.split")
}

func TestOneQuestionCoversTheStepsOfARemoteModel(t *testing.T) {
	skills := map[string]string{
		"show": "{{ selection }}", "near": "---\nmodel: " + modeltest.Model + "\n---\nnear {{ selection }}",
		"flow": "---\nsteps:\n  - {id: a, skill: show}\n  - {id: b, skill: near}\n  - {id: c, skill: show, input: '{{ selection }} ![](assets/other.png)'}\n---\n",
	}
	for _, agrees := range []bool{false, true} {
		b := newBench(t, skills, modeltest.Text("ok"))
		asked, questions := b.withAssets(map[string]string{"pdf": "secret", "ocr": "secret"}), b.remote(agrees)
		b.succeed(on("flow", "words "+board+" [a](assets/a.pdf)"))
		equal(t, len(*questions), 1)
		contains(t, (*questions)[0], "board.png, a.pdf", "big:cloud")
		equal(t, len(*asked), 2)
		for _, request := range b.server.Requests() {
			isShown := agrees || request.JSON.Get("model").Str == modeltest.Model
			equal(t, strings.Count(sentIn(request), "🖼") == 1, isShown)
			equal(t, strings.Contains(sentIn(request), "secret"), isShown)
		}
	}
}

func TestConsentIsRememberedForTheServer(t *testing.T) {
	b := newBench(t, showSkill, modeltest.Text("ok"))
	b.withAssets(map[string]string{"pdf": "secret"})
	questions := b.remote(false, true)
	b.fail(on("show", "[a](assets/a.pdf)"), "run.nothing-readable")
	b.succeed(on("show", board))
	for _, event := range b.events {
		if event.Learned != nil {
			b.Models.Approved = append(b.Models.Approved, event.Learned.Approved)
		}
	}
	b.succeed(on("show", "[a](assets/a.pdf)"))
	equal(t, len(*questions), 2)

	b.Confirm, b.Models.Approved = nil, nil
	b.succeed(on("show", "words [a](assets/a.pdf)"))
	lacks(t, b.sent()+b.events[0].Start.Read.Text, "secret")
}

func TestReferencesBringNotesWhateverTheSkillPrints(t *testing.T) {
	b := newBench(t, map[string]string{
		"show": "{{ selection }}", "none": "---\ninput: none\n---\nWrite.", "topic": "---\nparams:\n  topic: {type: string}\n---\nOn {{ topic }}",
		"flow": "---\nsteps:\n  - {id: a, skill: show}\n---\n",
	}, modeltest.Text("ok"))
	ref := "((" + noteID + ` "a --title"))`
	for _, request := range []run.Request{
		{Skill: "show", Args: ref}, {Skill: "show", Args: "against （（支付模块））", Input: run.Input{Selection: "own"}}, {Skill: "none", Argv: []string{ref}},
		{Skill: "topic", Args: "--topic " + ref}, {Skill: "topic", Values: map[string]string{"topic": ref}}, {Skill: "flow", Args: ref},
		{Skill: "none", Argv: []string{"--", ref}, Literal: true, Asked: true},
		{Skill: "none", Refinements: []run.Refinement{{Reply: "ok", Instruction: "use " + ref}}},
	} {
		b.succeed(request)
		equal(t, strings.Count(b.sent(), "支付模块的设计"), 1)
		contains(t, b.attached(), "note 支付模块 true")
	}
	for _, request := range []run.Request{{Skill: "none", Args: ref, Literal: true}, {Skill: "topic", Values: map[string]string{"topic": ref}, Literal: true, Asked: true}} {
		b.succeed(request)
		lacks(t, b.sent(), "支付模块的设计")
	}
}

const citingSkill = `<!-- prompt -->
{{ selection }}
<!-- output -->
{"type": "json", "schema": {"todos": {"type": "array", "items": {"type": "object", "properties": {
  "action": {"type": "string", "grounded": "restated"}, "source": {"type": "integer", "grounded": "source"}}}}}}
<!-- template -->
{% for todo in todos %}{{ todo.source.id }} {% endfor %}
`

func TestHostEmbedsAndReferences(t *testing.T) {
	embedsAndReferences(t, siyuantest.Start(t).Recorded(t))
}

func TestReplayedEmbedsAndReferences(t *testing.T) { embedsAndReferences(t, siyuantest.Replayed(t)) }

func embedsAndReferences(t *testing.T, kernel *siyuantest.Kernel) {
	other := kernel.Create(t, "/R&D plan", "Paint the fence.\n\nOrder gravel.")
	id := kernel.Create(t, "/Meeting", "Opening words.\n\n{{select * from blocks where id='"+other+"'}}\n\nReplace the lock.")
	blocks := kernel.API(t, "block/getChildBlocks", "id", id).Get("#.id").Array()
	b := newBench(t, map[string]string{"cite": citingSkill, "doc": "---\ninsert: replace\n---\n{{ selection }}\n{{ document }}"},
		modeltest.Text(`{"todos":[{"action":"Order gravel","source":3},{"action":"Replace the lock","source":4}]}`))
	b.Tools.Kernel = kernel.Client
	stored := run.Request{Skill: "cite", Input: run.Input{BlockID: id, Stored: true}}
	equal(t, strings.TrimSpace(b.succeed(stored).Markdown), blocks[1].Str+" "+blocks[2].Str)
	contains(t, b.sent(), "[§3] Order gravel.")

	contains(t, b.succeed(run.Request{Skill: "cite", Args: "((r&d plan))"}).Markdown, kernel.Child(t, other, "Order gravel."))
	b.fail(run.Request{Skill: "cite", Args: "((it's not there))"}, "attachment.no-such-note")

	b.remote(false, false)
	for _, stored.Skill = range []string{"cite", "doc"} {
		b.succeed(stored)
		lacks(t, b.sent(), "fence")
		contains(t, b.attached(), "needs your consent")
	}
}

func TestWhatDoesNotFitTheContextIsCutAndNamed(t *testing.T) {
	b := newBench(t, showSkill, modeltest.Text("ok")).withContext(2000)
	b.withAssets(map[string]string{"pdf": "Opening. " + strings.Repeat("Some words. ", 5000) + "Closing."})
	text := "own words [a](assets/a.pdf)"
	for i := range 10 {
		text += fmt.Sprintf(" ![](assets/%d.png)", i)
	}
	b.succeed(on("show", text))
	equal(t, b.calls(), 1)
	contains(t, b.sent(), "own words", "Opening.")
	contains(t, b.attached(), "a.pdf true only its beginning", "9.png false the model's context has no room")
	b.fail(on("show", strings.Repeat("Own words. ", 5000)+text), "run.too-long")
}

func TestAnInstructionReadsAPictureAndEnterKeepsIt(t *testing.T) {
	b := newBench(t, map[string]string{"do": "---\ninstruction: true\ninsert: replace\n---\n{{ textBefore }}\n{{ selection }}\n{{ arguments }}"}, modeltest.Text("| a |\n| - |\n| b |"))
	b.withAssets(nil)
	for _, request := range []run.Request{
		{Args: "整理成表格", Input: run.Input{Selection: board}},
		{Args: "整理成表格", Input: run.Input{Selection: "会议记录\n\n" + board}},
		{Args: "图里写了什么？", Input: run.Input{Above: board}},
	} {
		request.Skill = "do"
		equal(t, b.succeed(request).Insert, "preview")
		contains(t, b.sent(), board+"🖼")
	}
	b.succeed(run.Request{Skill: "do", Args: "写一首诗", Input: run.Input{Above: board}})
	contains(t, b.attached(), "board.png false it is only near the cursor")
}

func TestAHeadingOrAFilesNameIsNothingToRead(t *testing.T) {
	b := newBench(t, map[string]string{"show": "{{ selection }}", "say": rewriters["say"], "fix": rewriters["fix"],
		"do": "---\ninstruction: true\ninsert: replace\n---\n{{ selection }}\n{{ arguments }}"}, blind)
	b.withAssets(nil)
	for _, text := range []string{
		"## 白板\n\n" + board, "# 周会\n\n## 白板\n\n" + board + "\n\n## Second\n\n- " + board, "## 白板 " + board, "> ## 白板\n> " + board,
		`![IMG_2031.jpg](assets/IMG_2031-20240610090000-abc1234.png "IMG_2031.jpg")`,
		board + "\n\n*Board*", "![](assets/微信图片_2024_06.png)\n\n微信图片 2024-06.PNG", "board.png：" + board, "[" + board + "](https://example.com/a)",
	} {
		b.fail(on("show", text), "run.only-pictures")
	}
	b.fail(run.Request{Skill: "do", Args: "整理成表格", Input: run.Input{Selection: "## 白板\n\n" + board}}, "run.only-pictures")
	b.fail(on("show", "## 合同\n\n[scan](assets/scan.pdf)"), "run.nothing-readable")
	for _, text := range []string{"## 林晓周五交报价\n\n## 白板\n\n" + board, "## 白板\n\n" + board + "\n\n林晓交报价", board + "\n\n请小王周五前重画 board.png", "#急# 交报价\n\n" + board} {
		b.succeed(on("show", text))
	}
	for _, id := range []string{"say", "fix"} { // A heading can be translated or polished.
		b.succeed(on(id, "## 白板\n\n"+board))
	}
}

func TestAModelKnownToBeBlindCostsNoPicture(t *testing.T) {
	b := newBench(t, map[string]string{"show": "{{ selection }}", "flow": "---\nsteps:\n  - {id: a, skill: show}\n---\n"}, blind)
	asked := b.withAssets(nil)
	b.Models.Quirks = map[string]model.Quirks{model.Target{Endpoint: b.Models.Endpoints[0], Model: modeltest.Model}.Key(): {Images: model.ImagesRefused}}
	b.succeed(on("show", "words "+board))
	b.succeed(on("flow", "words "+board))
	equal(t, b.calls(), 2)
	lacks(t, fmt.Sprint(*asked), "board.png")
}

func TestAnErrorAfterAWriteDoesNotStartOverWithoutThePictures(t *testing.T) {
	b := actingBench(t, modeltest.Calls("createBlock", addTo), modeltest.Error(http.StatusBadRequest, "bad request"), modeltest.Calls("createBlock", addTo))
	b.withAssets(nil)
	b.fail(on("writer", "words "+board), "chat.refuses-images")
	equal(t, b.calls(), 2)
}

func TestAPictureExcusesOnlyWhatItCanHaveGiven(t *testing.T) {
	b := bundledBench(t, modeltest.Text(`{"summary": ["讨论了展会。"], "decisions": [], "risks": [], "todos": [
		{"action": "整理展会的报价单", "owner": "张三", "deadline": "下周一", "source": 2}, {"action": "预订场地", "owner": "林晓", "deadline": "", "source": 3},
		{"action": "录制演示视频", "owner": "王五", "deadline": "明天", "source": 1}, {"action": "联系印刷厂", "owner": "江海、赵六", "deadline": "", "source": 1},
		{"action": "粉刷围墙", "owner": "", "deadline": "周四前", "source": 1}]}`))
	b.withAssets(nil)
	got := b.succeed(on("meeting-minutes", board+"\n\n需要有人整理报价单，展会要用。\n\n林晓负责预订场地。")).Markdown
	contains(t, got, "**整理展会的报价单** · 待确认", "**预订场地** · 林晓", "**录制演示视频** · 王五 · 2024-06-11", "**联系印刷厂** · 待确认")
	lacks(t, got, "张三", "2024-06-17", "江海", "粉刷")
}

func TestAPictureThatThePromptLeavesOutExcusesNothing(t *testing.T) {
	b := newBench(t, map[string]string{"todo": strings.Replace(todoSkill, "{{ selection }}", "{{ selection | truncate(9) }}", 1)},
		modeltest.Text(`{"todos":[{"action":"quote","owner":"Lin"}]}`))
	b.withAssets(nil)
	equal(t, b.succeed(on("todo", "Some words of a note.\n\n"+board)).Markdown, "- quote (nobody)")
}

func TestEnterDoesNotApplyARewriteThatDropsAPictureOrALink(t *testing.T) {
	const text = "teh start ![i](assets/i.png) and [a file](assets/a.pdf) at teh end"
	for dropped, want := range map[string]skill.InsertMode{"nothing": "replace", "![i](assets/i.png)": "preview", "[a file](assets/a.pdf)": "preview"} {
		b := newBench(t, rewriters, replacing("teh", "the", dropped, ""))
		equal(t, b.succeed(inEditor("fix", "", text)).Insert, want)
		equal(t, b.succeed(inEditor("say", "--in-place", text)).Insert, want)
	}
}

func TestARecordCanTellTheNoteFromWhatWasRead(t *testing.T) {
	b := newBench(t, showSkill, modeltest.Text("ok"))
	b.withAssets(map[string]string{"pdf": "secret"})
	b.succeed(on("show", "[a](assets/a.pdf)"))
	contains(t, b.started().Read.Text, "secret")
	equal(t, b.started().Read.Written["text"], "[a](assets/a.pdf)")
}

func TestALongTextFileIsReadInPartWhateverItsEncoding(t *testing.T) {
	for _, file := range []string{strings.Repeat("中", 800_000), "\xff\xfe" + strings.Repeat("\x2d\x4e", 1_200_000)} {
		kernel := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(file)) }))
		t.Cleanup(kernel.Close)
		b := newBench(t, showSkill, modeltest.Text("ok"))
		b.Tools.Kernel = &siyuan.Client{BaseURL: kernel.URL, Transport: http.DefaultTransport}
		b.succeed(on("show", "[a](assets/a.csv)"))
		contains(t, b.attached(), "a.csv true only its beginning")
	}
}
