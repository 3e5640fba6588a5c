package siyuan_test

import (
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
)

func TestHostLeavesComeInReadingOrderWithTheirOwnIDs(t *testing.T) {
	kernel := siyuantest.Start(t)
	id := kernel.Create(t, "/Leaves", "## 周会\n{: fold=\"1\"}\n\n- [ ] one\n  - two\n\n> three\n\n{{{col\nfour\n\nfive\n\n}}}\n\n"+
		"six\n{: id=\"20240101120000-abc1234\" updated=\"20240202120000\"}")
	leaves, err := kernel.Leaves(t.Context(), id)
	if err != nil || len(leaves) != 7 {
		t.Fatalf("got %q, %v", leaves, err)
	}
	for i, word := range []string{"## 周会", "one", "two", "three", "four", "five", "six"} {
		if !strings.HasSuffix(leaves[i].Markdown, word) || kernel.API(t, "block/getBlockDOM", "id", leaves[i].ID).Get("dom").Str == "" {
			t.Errorf("%s: got %q", word, leaves[i])
		}
		if own, _ := kernel.Leaves(t.Context(), leaves[i].ID); len(own) != 1 || own[0].ID != leaves[i].ID {
			t.Errorf("%s holds %q", word, own)
		}
	}
	if last := leaves[6]; last.ID != "20240101120000-abc1234" || last.Updated != "20240202120000" {
		t.Errorf("got %q", last)
	}
}
