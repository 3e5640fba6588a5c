package library_test

import (
	"testing"
	"testing/fstest"

	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/skill"
)

func TestTheLastSkillIsParsedAgainOnlyWhenAFileOfItsChanges(t *testing.T) {
	const head = "---\nname: s\ntools: [probe]\nexamples: [{input: a, answer: b}]\n---\n"
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	user, tools := fstest.MapFS{"s.md": file(head + "One")}, fstest.MapFS{"probe.js": file("1")}
	places := library.Places{User: user, Tools: tools, Last: &library.Last{}}
	find := func() *skill.Skill {
		t.Helper()
		found, err := places.Find(t.Context(), "s", &skill.Location{Source: skill.FromUser, File: "s.md"})
		if err != nil {
			t.Fatal(err)
		}
		return found
	}

	first := find()
	first.Insert, first.Examples[0].Answer, first.Tools[0].Name = skill.InsertPreview, "changed", "changed"
	if again := find(); again.Prompt != first.Prompt || again.Insert == first.Insert || again.Examples[0].Answer != "b" || again.Tools[0].Name != "probe" {
		t.Errorf("want an untouched copy of the same parse, got %+v", again)
	}

	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() { user["s.md"] = file(head + "Two") }, "Two1"},
		{func() { tools["probe.js"] = file("2") }, "Two2"},
		{func() { user["tools/probe.js"] = file("3") }, "Two3"},
		{func() { delete(user, "tools/probe.js") }, "Two2"},
	} {
		step.change()
		if found := find(); found.Body+found.Tools[0].Script.Source != step.want {
			t.Errorf("got %s and %s, want %s", found.Body, found.Tools[0].Script.Source, step.want)
		}
	}
	delete(tools, "probe.js")
	if found := find(); len(found.Tools) > 0 && found.Tools[0].Script != nil {
		t.Error("a script that is gone is still there")
	}
}
