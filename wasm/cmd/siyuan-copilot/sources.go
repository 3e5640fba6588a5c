package main

import (
	"strings"

	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/textutil"
)

// saySources lists an answer's sources on standard error, the cited ones first.
func saySources(sources []run.Source) {
	for _, cited := range []bool{true, false} {
		heading := map[bool]string{true: "\nSources:\n", false: "\nAlso read:\n"}[cited]
		for _, source := range sources {
			if source.Cited != cited {
				continue
			}
			title := strings.TrimSpace(textutil.OneLine(source.Title) + " " + source.Date)
			if source.Own {
				title += " (written by a skill)"
			}
			say("%s[%d] %s siyuan://blocks/%s\n", heading, source.Number, title, source.ID)
			heading = ""
		}
	}
}
