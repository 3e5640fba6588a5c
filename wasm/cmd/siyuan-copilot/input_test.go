package main

import "testing"

func TestTextFromATerminalReadsAsItIsShown(t *testing.T) {
	for given, want := range map[string]string{
		"\x1b[31m| 任务 | 负责人 |\x1b[0m\n|---|---|\n":      "| 任务 | 负责人 |\n|---|---|",
		"\x1b[1;38;5;208m- [ ] 修复登录\x1b[m\n\x1b[0m":     "- [ ] 修复登录",
		"- [ ] \x1b[01;31m\x1b[KSam\x1b[m\x1b[K: call":  "- [ ] Sam: call",
		"\x1b[38:2::255:0:0mred\x1b(B\x1b[m":            "red",
		`Print \x1b[31m or \033[0m, [5m] from the door`: `Print \x1b[31m or \033[0m, [5m] from the door`,
	} {
		got, err := textInput("-", []byte(given))
		if err != nil || got.Selection != want || got.Block != want || got.Document != want {
			t.Errorf("%q gave %q, %v; want %q", given, got.Selection, err, want)
		}
	}
}
