package markdown

import (
	"slices"
	"strings"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/textutil"
)

// Split cuts text into parts of at most budget tokens, at the widest boundary that will do: between blocks,
// between a list's items, between lines, and last between sentences. A heading stays with what follows it.
// A table or code that is cut has its head repeated; otherwise the parts add up to the text.
func Split(text string, budget int, tokens func(string) int) ([]string, error) {
	if tokens(text) <= budget {
		return []string{text}, nil
	}
	s := splitter{budget: budget, tokens: tokens, lines: strings.Split(unixLines(text), "\n")}
	if err := s.addBlocks(parse(s.lines, false, nil), 0); err != nil {
		return nil, err
	}
	s.flush()
	return s.parts, nil
}

type splitter struct {
	budget int
	tokens func(string) int
	lines  []string
	parts  []string
	part   strings.Builder
	used   int
}

func (s *splitter) source(start, end int) string {
	if end == len(s.lines) {
		return strings.Join(s.lines[start:], "\n")
	}
	return strings.Join(s.lines[start:end], "\n") + "\n"
}

func (s *splitter) flush() {
	if strings.TrimSpace(s.part.String()) != "" {
		s.parts = append(s.parts, s.part.String())
	}
	s.part.Reset()
	s.used = 0
}

// add reports whether the text fits in a part. If it starts a new one, head goes first.
func (s *splitter) add(text, head string) bool {
	size := s.tokens(text)
	if size > s.budget {
		return false
	}
	if s.used+size > s.budget {
		if s.flush(); head != "" && s.tokens(head)+size <= s.budget {
			text, size = head+text, s.tokens(head)+size
		}
	}
	s.part.WriteString(text)
	s.used += size
	return true
}

// addBlocks keeps together the blocks that share a container at this depth.
func (s *splitter) addBlocks(blocks []*block, depth int) error {
	for len(blocks) > 0 {
		count := groupLength(blocks, depth)
		group := blocks[:count]
		blocks = blocks[count:]
		var err error
		switch {
		case s.add(s.source(group[0].start, group[count-1].end), ""):
		case count == 1:
			err = s.addLines(group[0])
		case slices.ContainsFunc(group, func(b *block) bool { return len(b.path) > depth }):
			err = s.addBlocks(group, depth+1)
		default:
			for i := 0; i < count && err == nil; i++ {
				err = s.addLines(group[i])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func groupLength(blocks []*block, depth int) int {
	last := blocks[0]
	for i, b := range blocks[1:] {
		shared := len(b.path) > depth && len(last.path) > depth && b.path[depth] == last.path[depth]
		if b.kind == blank && !shared || b.kind == attributes {
			continue
		}
		if !shared && (last.kind != heading || len(last.path) > depth) {
			return i + 1
		}
		last = b
	}
	return len(blocks)
}

func (s *splitter) addLines(b *block) error {
	headLines := 0
	if b.kind == code {
		headLines = 1
	} else if len(b.lines) > 2 && isTableRule(b.lines[1]) {
		headLines = 2
	}
	head := ""
	for i := b.start; i < b.end; i++ {
		if headLines > 0 && i == b.start+headLines {
			head = s.source(b.start, i)
		}
		line := s.source(i, i+1)
		if s.add(line, head) {
			continue
		}
		for line != "" {
			sentence := FirstSentence(line)
			if line = line[len(sentence):]; !s.add(sentence, "") {
				return TooLong.New(s.tokens(sentence), s.budget, excerpt(sentence))
			}
		}
	}
	return nil
}

// FirstSentence is the start of a text, up to the end of a sentence.
func FirstSentence(text string) string {
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		if strings.ContainsRune("。！？；", r) || strings.ContainsRune(".!?;", r) && startsWithAny(text[end:], " ") {
			return text[:end]
		}
	}
	return text
}

// SentenceGap is what stands before a sentence that follows another: a space, but not in Chinese.
func SentenceGap(sentence string) string {
	if textutil.CountHan(textutil.Cut(sentence, 8)) > 0 {
		return ""
	}
	return " "
}

// Join puts together the filtered answers to the parts that Split made of a text. A table, code or paragraph that it cut is one again.
func Join(text string, parts, answers []string) string {
	var joined []string
	text = unixLines(text)
	for i, answer := range answers {
		lines, last := strings.Split(answer, "\n"), len(joined)-1
		// Only a repeated head is not in the text as the part has it.
		rest, isWhole := strings.CutPrefix(strings.TrimLeft(text, " \t\n"), strings.TrimLeft(parts[i], " \t\n"))
		for head := parts[i]; !isWhole && head != ""; {
			_, head, _ = strings.Cut(head, "\n")
			if after, found := strings.CutPrefix(text, head); found {
				rest, head = after, ""
			}
		}
		switch text = rest; {
		case i == 0:
		case !isWhole && openingFence(joined[last]) != "" && openingFence(lines[0]) != "":
			joined, lines = joined[:last], lines[1:]
		case !isWhole && strings.HasPrefix(joined[last], "|") && len(lines) > 1 && isTableRule(lines[1]):
			lines = lines[2:]
		case isWhole && !strings.HasSuffix(parts[i-1], "\n"):
			joined[last], lines = joined[last]+SentenceGap(lines[0])+strings.TrimLeft(lines[0], " "), lines[1:]
		default:
			joined = append(joined, "")
		}
		joined = append(joined, lines...)
	}
	return strings.Join(joined, "\n")
}
