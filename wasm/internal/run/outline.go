package run

// A note of the user's as the outline of a result. Only its headings and the form of its lists are taken.

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/attachment"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/template"
	"siyuan-copilot/wasm/internal/textutil"
)

const mostSections = 40

var (
	noHeadings = diag.Define(diag.Error, "run.no-headings", "“{note}” has no headings to follow.", "“{note}”中没有可以沿用的小标题。").
			WithFix("Open each of its sections with a heading, a bold line or a short line that ends in a colon.", "请让每一节以标题、加粗的一行或以冒号结尾的短句开头。")
	manyHeadings  = diag.Define(diag.Error, "run.many-headings", "“{note}” has more than the limit of {limit} headings.", "“{note}”的小标题超过 {limit} 个的上限。")
	outlineUnread = diag.Define(diag.Error, "run.outline-unread", "The note “{note}” cannot be read without SiYuan.", "没有连接思源，无法读取笔记“{note}”。")
)

// readOutline looks up the note that the key `outline` names.
func (j *job) readOutline(ctx context.Context) error {
	if j.skill.Outline == nil {
		return nil
	}
	j.vars[skill.OutlineVariable], j.vars[skill.OtherHeadingsVariable] = []any{}, []string{}
	name, err := j.skill.Outline.Note.Render(ctx, j.vars, j.Now)
	if name = strings.TrimSpace(name); name == "" || err != nil {
		return err
	}
	if j.outline, err = j.noteNamed(ctx, name); err != nil {
		return err
	}
	sections := sectionsOf(j.outline.Markdown, j.skill.Outline)
	switch {
	case sections == nil:
		return noHeadings.New(j.outline.Name)
	case len(sections) > mostSections:
		return manyHeadings.New(j.outline.Name, mostSections)
	}
	var list []any
	others, kinds := []string{}, []string{}
	for i, s := range sections {
		isParent := i+1 < len(sections) && sections[i+1].level > s.level
		// A kind has one section, which is its first with no others below it.
		if isParent || slices.Contains(kinds, s.kind) {
			s.kind = ""
		}
		kinds = append(kinds, s.kind)
		list = append(list, map[string]any{
			"heading": s.heading, "line": template.Markdown(s.line), "kind": s.kind, "marker": template.Markdown(cmp.Or(s.marker, "-")), "level": s.level - sections[0].level + 1, "parent": isParent,
			"optional": s.isOptional,
		})
		if s.kind == "" && !isParent {
			others = append(others, s.heading)
		}
	}
	j.vars[skill.OutlineVariable], j.vars[skill.OtherHeadingsVariable] = list, others
	j.outline.Remark = diag.Words("only its headings, as the template", "只读取了小标题，用作模板")
	return nil
}

// noteNamed takes a reference, an id, a title, or a path with or without its notebook.
func (j *job) noteNamed(ctx context.Context, name string) (attachment.Reference, error) {
	reader, typed := &attachment.Reader{Kernel: j.Tools.Kernel, Notes: j.Tools.Notes}, name
	if !strings.HasPrefix(name, "((") && !strings.HasPrefix(name, "（（") {
		typed = "((" + name + "))"
	}
	found, err := reader.References(ctx, typed)
	if _, below, nested := strings.Cut(strings.TrimPrefix(name, "/"), "/"); err != nil && nested && typed != name {
		if other, failed := reader.References(ctx, "((/"+below+"))"); failed == nil {
			found, err = other, nil
		}
	}
	if err != nil || len(found) == 0 || !found[0].Read {
		return attachment.Reference{}, cmp.Or[error](err, outlineUnread.New(name))
	}
	return found[0], nil
}

// section has its heading's words, that line as Markdown, and the marker of the first list below it.
type section struct {
	heading, line, kind, marker string
	level                       int
	// form is how a paragraph stands for a heading, and 0 for a real one.
	form int
	// isGeneral is true of a heading that names a kind and no subject, so that it would do in any report.
	isGeneral bool
	// isStanding is true of those too, and of other sections that reports commonly have.
	isStanding bool
	// isFilled is true if words are written below it, and isOptional if it may be a subject of that one report.
	isFilled, isOptional bool
}

var (
	// label matches a paragraph that may stand for a heading, with a group for each form.
	label = textutil.Pattern(`^(?:(\*\*[^*]+\*\*[:：]?)|(【[^】]+】[:：]?)|([一二三四五六七八九十]+[、.．].+)|([^:：]+[:：]))$`)
	// occasion matches what ties a heading to one report: a date, a range of days or a week's number.
	occasion = textutil.Pattern(`(?i) ?[(（][^()（）]*\d[^()（）]*[)）]| ?第 ?\d+ ?周| ?\bw(?:eek )?\d+\b|` +
		`(?: (?:for|of|on))? ?(?:(?:\d{4}[-./年])?\d\d?[-./月]\d\d?日?(?: ?[-–—~～至到] ?[\d./月日-]+)?|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w*\.? \d.*)\s*$`)
	// subjectless matches what a heading has beside its kind's words and its subject.
	subjectless = textutil.Pattern(`\b(?:a|and|or|the|my|our|i|we|what|for|of|in|to|key|main|other|open|current|last|week|month|work|tasks?|items?|steps?|goals?|needed)\b|` +
		`主要|重点|重要|遇到|存在|需要?|其[他它]|事[项情]|情况|内容|任务|目标|解决|支持|[一二三四五六七八九十的已待正在与和及中上下本周月\PL]`)
	// tellsFact matches a figure or a clause, which a label has only if it tells a fact.
	tellsFact  = textutil.Pattern(`\pL.*\d|[，。；！,;!]|\.$`)
	itemMarker = textutil.Pattern(`^\s*(?:[-*+]( \[[ xX]\])?|(\d+)[.)]) `)
)

// sectionsOf leaves out a title over all the rest. Of a note that holds several reports, it takes the first.
func sectionsOf(text string, outline *skill.Outline) (sections []section) {
	const longestLabel, labelLevel, byColon, byList = 24, 7, 4, 5
	isGeneral := func(heading string) bool {
		return outline.KindOf(heading) != "" && subjectless().ReplaceAllString(outline.Without(heading), "") == ""
	}
	lines, source := markdown.Lines(text)
	hasHeadings := false
	for _, line := range lines {
		written := strings.TrimSpace(source[line.Index])
		// What follows a colon is what the section says, but for a heading such as "Part 1: Done".
		heading, rest, _ := strings.Cut(strings.ReplaceAll(line.Text, "：", ":"), ":")
		if line.Kind == markdown.Heading && outline.KindOf(heading) == "" && isGeneral(rest) {
			heading = line.Text
		}
		s := section{heading: strings.TrimSpace(occasion().ReplaceAllString(heading, "")), level: line.Level}
		s.kind, s.isGeneral = outline.KindOf(s.heading), isGeneral(s.heading)
		isShort := line.Kind == markdown.Paragraph && utf8.RuneCountInString(heading) <= longestLabel
		switch forms := label().FindStringSubmatch(written); {
		case !isShort:
		case line.Depth == 0 && forms != nil:
			s.form = 1 + slices.Index(forms[1:], written)
		case line.Depth == 0 && s.isGeneral && heading != line.Text && !hasHeadings:
			s.form = byColon
		// In a report that is one list, the outer items are the headings.
		case line.Depth == 1 && line.Opens && s.isGeneral && nextIsDeeper(lines, line):
			s.form = byList
		}
		if line.Kind == markdown.Heading || s.form != 0 {
			node := &markdown.Node{Text: []markdown.Span{{Text: s.heading}}}
			if s.form == 0 {
				node.Kind, node.Info = markdown.Heading, strings.Repeat("#", line.Level)
				hasHeadings = hasHeadings || s.isGeneral
			}
			words, _ := markdown.Write([]*markdown.Node{node})
			if s.line = strings.TrimSpace(words); s.form != 0 {
				s.line, s.level = "**"+s.line+"**", labelLevel
			}
			s.isStanding, s.isFilled = isStanding(s.heading, outline.Without(s.heading)), heading != line.Text && !placeholder().MatchString(strings.TrimSpace(rest))
			sections = append(sections, s)
			continue
		} else if sections == nil {
			continue
		}
		last := &sections[len(sections)-1]
		last.isFilled = last.isFilled || !placeholder().MatchString(line.Text)
		if item := itemMarker().FindStringSubmatch(written); item != nil && last.marker == "" {
			marker := "-" + strings.ToLower(item[1])
			if item[2] != "" {
				marker = "1."
			}
			last.marker = marker
		}
	}
	return withoutProjects(ownSections(sections))
}

func nextIsDeeper(lines []markdown.Line, line markdown.Line) bool {
	at, _ := slices.BinarySearchFunc(lines, line.Index, func(other markdown.Line, index int) int { return other.Index - index })
	return at+1 < len(lines) && lines[at+1].Depth > line.Depth
}

var reportTitle = textutil.Pattern(`(?i)^$|[周月日简]报|汇报|\b(?:report|update)$`)

// ownSections drops the headings that belong to one report: its title, those with a subject below a section of a known kind,
// such as its projects, and labels that tell a fact or are not written as its known sections are.
func ownSections(all []section) (sections []section) {
	if len(all) > 1 && all[1].level > all[0].level {
		next := slices.IndexFunc(all[1:], func(s section) bool { return s.level <= all[0].level })
		switch isTitle := reportTitle().MatchString(all[0].heading); {
		case next < 0 && (isTitle || all[0].kind == "" || all[1].kind != ""):
			all = all[1:]
		case next >= 0 && isTitle:
			all = all[1 : next+1]
		}
	}
	forms := map[int]bool{}
	for _, s := range all {
		if s.isGeneral {
			forms[s.form] = true
		}
	}
	known := 0 // the level of the outermost section of a known kind that is open
	for _, s := range all {
		isFact := s.form != 0 && (len(forms) > 0 && !forms[s.form] || tellsFact().MatchString(s.heading))
		switch last := len(sections) - 1; {
		case s.heading == "":
		case s.isGeneral || !isFact && (known == 0 || s.level <= known):
			if s.level <= known {
				known = 0
			}
			if sections = append(sections, s); s.kind != "" && known == 0 {
				known = s.level
			}
		case last >= 0:
			sections[last].marker = cmp.Or(sections[last].marker, s.marker)
			sections[last].isFilled = true
		}
	}
	return sections
}
