package skilltest

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/picture"
	"siyuan-copilot/wasm/internal/run"
)

const boardCase = `- {name: board, input: "![](%E7%99%BD%E6%9D%BF.png)", ocr: {"%E7%99%BD%E6%9D%BF.png": Room 4172}, assert: [{type: contains, value: hello}]}`

func pictureFile(t *testing.T, name string) string {
	data, err := os.ReadFile("../picture/testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestARecordingKnowsAPictureByItsFile(t *testing.T) {
	b := newFixture(t, echoSkill, boardCase, modeltest.Text("hello"))
	board := pictureFile(t, "whiteboard.png")
	b.write("白板.png", board)
	b.expect(record, Passed)
	if sent := b.server.Requests()[0].JSON.Raw; !strings.Contains(sent, "data:image/png;base64,") || strings.Contains(sent, "4172") {
		t.Errorf("sent %s", sent)
	}
	if recording := string(b.files["recordings/echo.json"].Data); !strings.Contains(recording, picture.Hash([]byte(board))) || len(recording) > 1500 {
		t.Errorf("recorded %s", recording)
	}
	b.expect(replay, Passed)

	b.write("白板.png", pictureFile(t, "clear.png"))
	if stale := b.expect(replay, Broken)[0]; !pictureChanged.Matches(stale.Diagnostics) {
		t.Error(stale.Explain())
	}
}

func TestARefusalOfPicturesIsReplayed(t *testing.T) {
	for _, remembered := range []model.ImageSupport{"", model.ImagesRefused} {
		b := newFixture(t, echoSkill, boardCase, modeltest.Error(500, "image input is not supported"), modeltest.Text("hello"))
		b.runner.Models.Quirks = map[string]model.Quirks{b.server.URL + "#" + modeltest.Model: {Images: remembered}}
		b.write("白板.png", pictureFile(t, "whiteboard.png"))
		b.expect(record, Passed)
		if sent := b.server.Requests()[1].Prompt(); !strings.Contains(sent, "Room 4172") {
			t.Errorf("sent %s", sent)
		}
		if told := b.expect(replay, Passed)[0].Diagnostics.Report(); !strings.Contains(told, "image input is not supported") {
			t.Errorf("the server's words are not in %s", told)
		}
	}
}

func TestAnAssetMayBeOnlyItsOCRText(t *testing.T) {
	b := newFixture(t, echoSkill, strings.ReplaceAll(boardCase, "%E7%99", "assets/%E7%99"), modeltest.Text("hello"))
	b.expect(live, Passed)
	if sent := b.server.Requests()[0].Prompt(); !strings.Contains(sent, "Room 4172") {
		t.Errorf("sent %s", sent)
	}
}

func TestWhereACaseFindsItsPictures(t *testing.T) {
	b := newFixture(t, "", "")
	clear(b.files)
	b.write("echo/SKILL.md", echoSkill)
	b.write("echo/inputs/note.txt", "![](near.png) ![](a.png)")
	for _, file := range []string{"echo/a.png", "echo/inputs/near.png", "other/b.png"} {
		b.write(file, "a picture")
	}
	b.files["echo/link.png"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../other/b.png")}
	b.files["echo/linked"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../other")}
	for keys, want := range map[string]string{
		`input: "![](./a.png)"`:                             "map[./a.png:echo/a.png]",
		`document: '<img src="inputs/near.png">'`:           "map[inputs/near.png:echo/inputs/near.png]",
		`input_file: inputs/note.txt`:                       "map[a.png:echo/a.png near.png:echo/inputs/near.png]",
		`input: "![](assets/x.png) ![](https://a.b/c.png)"`: "map[]",
		"input: '`![](code.png)`'":                          "map[]",
		`input: "![](gone.png)", ocr: {gone.png: ""}`:       "map[]",
		`input: "![](gone.png)"`:                            "there is no file echo/gone.png",
		`input: "![](gone.png)", ocr: {gone.png: text}`:     "there is no file echo/gone.png",
		`input: "![](A.png)"`:                               "there is no file echo/A.png",
		`input: "![](link.png)"`:                            "there is no file",
		`input: "![](linked/b.png)"`:                        "there is no file",
		`input: "![](../other/b.png)"`:                      "outside the skill's folder",
		`input: "![](%2e%2e%5Cother/b.png)"`:                "outside the skill's folder",
		`input: "![](/a.png)"`:                              "outside the skill's folder",
		`input: "![](a.png)", ocr: {b.png: text}`:           "links no such picture",
	} {
		b.write("echo/tests.yaml", "- {"+keys+", assert: [{type: contains, value: x}]}")
		listing := b.suite().Listing()
		got := listing.Diagnostics.Report()
		if len(listing.Cases) > 0 {
			got = fmt.Sprint(listing.Cases[0].Pictures)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", keys, got, want)
		}
	}

	delete(b.files, "echo/tests.yaml")
	b.write("echo/test_cases.md", "### TC-01\nInput: ![](a.png)\nExpected: names the room\n")
	if listing := b.suite().Listing(); listing.Diagnostics != nil || listing.Cases[0].Pictures["a.png"] != "echo/a.png" {
		t.Errorf("test_cases.md gave %+v", listing)
	}
}

func TestASavedRunKeepsItsPicturesWithoutTheirMetadata(t *testing.T) {
	b := newFixture(t, echoSkill, oneCase, modeltest.Text("hello"))
	const address = "assets/phone.jpg"
	input := run.Input{Selection: "![](" + address + ") ![](unread.png)", Files: map[string][]byte{address: []byte(pictureFile(t, "phone.jpg"))}}
	draft := Draft{Name: "saved", Request: run.Request{Skill: "echo", Input: input}, Markdown: "hello", Pictures: []string{address}}
	save, err := b.suite().Add(t.Context(), &b.runner, draft)
	if err != nil || len(save.Pictures) != 1 || save.Pictures[0].File != address || bytes.Contains(save.Pictures[0].Data, []byte("Exif")) {
		t.Fatalf("%d pictures: %v", len(save.Pictures), err)
	}

	draft.Request.Input.Files = nil
	for _, lost := range []string{address, "assets/of-another-note.png"} {
		draft.Pictures = []string{lost}
		if _, err := b.suite().Add(t.Context(), &b.runner, draft); err == nil || !strings.Contains(err.Error(), lost+" cannot be kept") {
			t.Errorf("%s: %v", lost, err)
		}
	}

	b.write(save.File, save.Text)
	b.write(address, string(save.Pictures[0].Data))
	b.expect(Plan{Live: true, Cases: []string{"saved"}}, Passed)
	if sent := b.server.Requests()[0].JSON.Raw; strings.Count(sent, "data:image/jpeg") != 1 {
		t.Errorf("sent %.300s", sent)
	}
	draft.Pictures = []string{address}
	if again, err := b.suite().Add(t.Context(), &b.runner, draft); err != nil || again.Pictures != nil {
		t.Errorf("the picture is written again: %v", err)
	}
}
