package skill

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	oddMarker    = diag.Define(diag.Warning, "skill.marker-spelling", "this marker is read as {marker}", "此标记按 {marker} 处理")
	unknownMark  = diag.Define(diag.Warning, "skill.unknown-section", "{name} is not a section, so this line is plain text", "{name} 不是区块名，此行按普通文本处理")
	strayCloser  = diag.Define(diag.Warning, "skill.stray-marker", "end{name} closes a section that is not open", "end{name} 对应的区块并未开始")
	twinSections = diag.Define(diag.Error, "skill.repeated-section", "there is a second {name} section", "{name} 区块出现了两次").
			WithFix("Merge the two, or remove one.", "请合并两者，或删除其中一个。")
	outsideText = diag.Define(diag.Warning, "skill.outside-sections", "this text is in no section, so the model does not see it", "这段文字不属于任何区块，不会发给模型").
			WithFix("Move it into the prompt or usage section.", "请把它移到 prompt 或 usage 区块中。")
	openFence = diag.Define(diag.Warning, "skill.unclosed-fence", "this code fence is never closed, so the section markers after it are plain text", "此代码块没有结束，其后的区块标记都成了普通文本").
			WithFix("Close the fence.", "请补上代码块的结束标记。")
)

const markerCore = `[!！](?:--|—+|–) *(end[ _-]?|/)?([a-z]+) *(?:--|—+|–)`

var (
	leadingMarker  = textutil.Pattern(`(?i)^[\s\p{Zs}]*(\\?(?:<|&lt;)?` + markerCore + `(?:>|&gt;)?)`)
	trailingMarker = textutil.Pattern(`(?i)(<!-- *(end[ _-]?|/)([a-z]+) *-->)\s*$`)
	metricMarker   = textutil.Pattern(`(?i)<?!-- *metric *[:：][^\n>]*?-->?`)
	htmlComment    = textutil.Pattern(`(?s)<!--.*?-->`)
)

type marker struct {
	name       string
	closes     bool
	start, end int
}

// splitSections returns each section's text, trimmed. A body with no sections is all prompt.
func (l *loader) splitSections(body diag.Span) map[string]diag.Span {
	sections := map[string]diag.Span{}
	var outside []diag.Span
	open, from := "", body.Start
	markers := l.findMarkers(body)
	for _, m := range append(markers, marker{start: body.End, end: body.End}) {
		span := trimSection(l.file.Slice(from, m.start))
		if open != "" {
			sections[open] = span
		} else if len(markers) == 0 || !onlyHeadings(htmlComment().ReplaceAllString(span.Text(), "")) {
			outside = append(outside, span)
		}
		_, repeated := sections[m.name]
		switch {
		case m.closes && m.name != open:
			l.report(strayCloser.New(m.name), m.start)
		case !m.closes && repeated:
			l.report(twinSections.New(m.name), m.start)
		}
		if open, from = m.name, m.end; m.closes {
			open = ""
		}
	}
	if _, has := sections["prompt"]; !has && len(outside) == 1 && (len(l.Steps) == 0 || len(markers) == 0) {
		sections["prompt"], outside = outside[0], nil
	}
	for _, span := range outside {
		l.report(outsideText.New(), span.Start)
	}
	return sections
}

// trimSection drops the space and any metric marker around a section's text.
func trimSection(span diag.Span) diag.Span {
	span = trimSpan(span)
	if !strings.Contains(span.Text(), "metric") {
		return span
	}
	if found := metricMarker().FindAllStringIndex(span.Text(), -1); found != nil {
		if last := found[len(found)-1]; last[1] == len(span.Text()) {
			span = span.Slice(0, last[0])
		} else if found[0][0] == 0 {
			span = span.Slice(found[0][1], len(span.Text()))
		}
	}
	return trimSpan(span)
}

// onlyHeadings reports whether text holds nothing but headings (or YAML comments), rules and blank lines.
func onlyHeadings(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.Trim(line, "-* \t\n"); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}

func (l *loader) findMarkers(body diag.Span) []marker {
	var markers []marker
	fence, fenceAt, hidMarker := "", 0, false
	offset := body.Start
	for line := range strings.Lines(body.Text()) {
		run, info := fenceRun(line)
		switch {
		case fence != "":
			if strings.HasPrefix(run, fence) && info == "" {
				fence = ""
			}
			hidMarker = hidMarker || strings.Contains(line, "!--") && leadingMarker().MatchString(line)
		case run != "":
			fence, fenceAt, hidMarker = run, offset, false
		case strings.ContainsAny(line, "!！"):
			markers = append(markers, l.markersIn(line, offset)...)
		}
		offset += len(line)
	}
	if fence != "" && hidMarker {
		l.report(openFence.New(), fenceAt)
	}
	return markers
}

// fenceRun returns the backticks or tildes of a line that opens or closes a code fence, and what follows them.
func fenceRun(line string) (run, info string) {
	line = strings.TrimSpace(line)
	for _, bullet := range []string{"- ", "* ", "1. "} {
		line = strings.TrimPrefix(line, bullet)
	}
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(line, line[:1])
	if strings.Contains(info, "`") {
		return "", ""
	}
	return line[:len(line)-len(info)], info
}

// markersIn finds the markers that begin a line, and a closing one that ends it. Anywhere else a marker is being talked about.
func (l *loader) markersIn(line string, offset int) []marker {
	var markers []marker
	for {
		at := leadingMarker().FindStringSubmatchIndex(line)
		if at == nil {
			at = trailingMarker().FindStringSubmatchIndex(line)
		}
		if at == nil {
			return markers
		}
		m := marker{name: strings.ToLower(line[at[6]:at[7]]), closes: at[4] >= 0, start: offset + at[2], end: offset + at[3]}
		if !slices.Contains(sectionNames, m.name) {
			if diag.Nearest(m.name, sectionNames) != "" && m.name != "todo" {
				Suggest(l.report(unknownMark.New(m.name), m.start), m.name, sectionNames)
			}
			return markers
		}
		clean := "<!-- " + m.name + " -->"
		if m.closes {
			clean = "<!-- end" + m.name + " -->"
		}
		if typed := line[at[2]:at[3]]; typed != clean {
			mend(l.report(oddMarker.New(clean), m.start), typed, clean)
		}
		markers, line, offset = append(markers, m), line[at[3]:], m.end
	}
}

// unfence returns what is inside a code fence that wraps the whole span.
func unfence(span diag.Span) diag.Span {
	text := span.Text()
	first, _, _ := strings.Cut(text, "\n")
	last := strings.LastIndexByte(text, '\n')
	opening, _ := fenceRun(first)
	if closing, _ := fenceRun(text[last+1:]); opening == "" || closing == "" || last < 0 {
		return span
	}
	return trimSpan(span.Slice(len(first), last))
}
