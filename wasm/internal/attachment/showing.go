package attachment

import (
	"cmp"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/note"
)

var (
	asOCR    = diag.Words("only SiYuan's OCR text", "只读取了思源的 OCR 文字")
	withheld = diag.Words("not sent: the model is not on this machine, and that needs your consent", "未发送：模型不在本机，需要你的同意")
	unseen   = diag.Words("the model takes no pictures, and SiYuan has no OCR text for this one", "模型不接受图片，思源中也没有它的 OCR 文字")
	crowded  = diag.Words("the model's context has no room for it", "模型的上下文放不下")
	cutShort = diag.Words("only its beginning, since the model's context has no room for more", "只读取了开头，模型的上下文放不下更多")
	hollow   = diag.Words("nothing in it could be read", "其中没有可读取的内容")
)

// Terms are what one model may be given, and in which form.
type Terms struct {
	// Blind is true of a model that takes no pictures, and Withheld of one that may have nothing private.
	Blind, Withheld bool
	// Chinese is the language of the labels. A small model answers in the language that it saw last.
	Chinese bool
	// Numbered gives a picture with no description one, since only a line with words can be cited.
	Numbered bool
	// Titles is true for work such as a translation, to which a heading over an unread picture is something to read.
	Titles bool
	// Room is the most tokens for each item's text, and for all pictures together. It is 0 for no limit.
	Room int
}

// Showing is what one model is given of the items in some texts.
type Showing struct {
	Terms
	Reader *Reader
	// Entries has one for each item, and Private the names of those that were shown and need consent to leave the machine.
	Entries []Entry
	Private []string
	// Aside holds what is given apart from the text.
	Aside []string
	// Refused is true if a picture would have been sent, were the model not blind.
	Refused bool
	// Largest is the tokens of the largest share that Room would bound.
	Largest int

	pictures []shownPicture
	// tokens has those of each picture that is sent, and pictured their sum.
	tokens   map[*model.Image]int
	pictured int
	entered  map[*item]bool
	// shown is what an item came to, by its block's id or its mark.
	shown map[string]string
	notes []*item
}

type shownPicture struct {
	// target is the end of its mark, which no number or table changes.
	target string
	image  *model.Image
}

// Within is the text with each item at its mark. It reports whether the text then has anything to read.
func (s *Showing) Within(text *Text) (shown string, readable bool) {
	return s.within(text, map[*item]bool{})
}

// Apart leaves the text as it is, for an answer that is written back, and adds the items to Aside.
func (s *Showing) Apart(text *Text) (readable bool) {
	_, words := survey(text.markdown, s.Titles)
	readable, done := words != "", map[*item]bool{}
	for _, p := range text.places {
		content, read := s.content(p, done)
		if readable = readable || read; content != "" && !slices.Contains(s.Aside, content) {
			s.Aside = append(s.Aside, content)
		}
	}
	return readable
}

func (s *Showing) within(text *Text, done map[*item]bool) (string, bool) {
	if text.places == nil {
		return text.markdown, true
	}
	lines, below := slices.Clone(text.lines), map[int][]string{}
	readable := false
	for _, p := range text.places {
		content, read := s.content(p, done)
		readable = readable || read
		newLine := "\n" + p.Indent
		switch content = strings.ReplaceAll(content, "\n", newLine); {
		case content == "":
		case p.body != nil && p.item.Kind != Note:
			lines[p.Line] = strings.Replace(lines[p.Line], p.Written, content, 1)
		default:
			below[p.Below] = append(below[p.Below], newLine+newLine+content)
		}
		if read && s.Numbered && strings.HasPrefix(p.Written, "![](") {
			lines[p.Line] = strings.Replace(lines[p.Line], p.Written, "![image"+p.Written[len("!["):], 1)
		}
	}
	for at, contents := range below {
		if lines[at] += strings.Join(contents, ""); at+1 < len(lines) && isWorded(text.lines[at+1]) {
			lines[at] += "\n"
		}
	}
	_, words := survey(text.markdown, s.Titles)
	for _, p := range text.places {
		if p.item.Kind == Note {
			words = strings.TrimSpace(strings.ReplaceAll(words, p.Written, ""))
		}
	}
	return strings.Join(lines, "\n"), readable || words != ""
}

// content is what is said of an item at the first of its marks. read is also true of a picture, which says nothing.
func (s *Showing) content(p place, done map[*item]bool) (content string, read bool) {
	if read, again := done[p.item]; again {
		return "", read
	}
	done[p.item] = false
	entry, at := p.Entry, len(s.Entries)
	if s.entered == nil {
		s.entered, s.shown, s.tokens = map[*item]bool{}, map[string]string{}, map[*model.Image]int{}
	}
	isFirst := !s.entered[p.item]
	if s.entered[p.item] = true; isFirst {
		s.Entries = append(s.Entries, entry) // before those inside it
	}
	switch {
	case p.private && s.Withheld:
		if entry.Read {
			entry.Read, entry.Remark = false, withheld
		}
	case entry.Kind == Picture:
		content = s.picture(p, &entry)
	case !entry.Read:
	case p.body == nil:
		content = s.label("The text of the file "+entry.Name+":", "附件 "+entry.Name+" 的内容：") + quoted(p.words)
	default:
		if content, entry.Read = s.within(p.body, done); !entry.Read {
			content, entry.Remark = "", hollow
		} else if entry.Kind == Note {
			s.notes = append(s.notes, p.item)
			content = s.label("From the note “"+entry.Name+"”:", "笔记《"+entry.Name+"》的内容：") + content
		}
	}
	if tokens := model.EstimateTokens(content); s.Room > 0 && tokens > s.Room {
		content, entry.Remark = beginning(content, len(content)*s.Room/tokens), cutShort
	}
	s.Largest = max(s.Largest, s.pictured, model.EstimateTokens(content))
	if done[p.item] = entry.Read; isFirst {
		if s.Entries[at] = entry; entry.Read && p.private {
			s.Private = append(s.Private, entry.Name)
		}
	}
	if content != "" && entry.Kind != Note {
		s.shown[entry.Address], s.shown[p.Written] = content, content
	}
	return content, entry.Read
}

// picture shows one as it is, or else returns its OCR text. It sets in the entry which that came to.
func (s *Showing) picture(p place, entry *Entry) (content string) {
	switch {
	case !entry.Read:
	case s.Blind:
		s.Refused, entry.Remark = true, unseen
	default:
		image, err := p.drawn()
		if err == nil && s.admits(image) {
			s.pictures = append(s.pictures, shownPicture{p.Written[max(strings.LastIndex(p.Written, "]("), 0):], image})
			return ""
		}
		if entry.Remark = crowded; err != nil {
			entry.Remark = cause(err)
		}
	}
	words := p.recognised()
	if entry.Read = words != ""; !entry.Read {
		return ""
	}
	entry.Remark = asOCR
	return s.label("The text in the picture, by OCR:", "图片中的文字（OCR）：") + quoted(words)
}

// admits counts a picture in, if there is room for it.
func (s *Showing) admits(image *model.Image) bool {
	if s.tokens[image] > 0 {
		return true
	}
	tokens := model.Request{Messages: []model.Message{{Parts: []model.Part{{Image: image}}}}}.EstimatedTokens()
	if s.Room > 0 && s.pictured+tokens > s.Room {
		return false
	}
	s.tokens[image], s.pictured = tokens, s.pictured+tokens
	return true
}

// beginning ends at a line's end, if one is near.
func beginning(text string, bytes int) string {
	if end := strings.LastIndexByte(text[:bytes], '\n'); end > bytes/2 {
		bytes = end
	}
	return strings.ToValidUTF8(text[:bytes], "")
}

func (s *Showing) label(en, zh string) string {
	if s.Chinese {
		return zh + "\n\n"
	}
	return en + "\n\n"
}

// quoted keeps a file's own marks, such as a fence that it never closes, from reaching the text after it.
func quoted(text string) string {
	return "> " + strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(text), "\r\n", "\n"), "\n", "\n> ")
}

// Block is the Markdown of a block with all that was shown at it, so that a source among that leads to the block.
func (s *Showing) Block(id, written string) string {
	if s.shown == nil {
		return written
	}
	marks, _ := markdown.FindShown(written)
	for _, mark := range marks {
		if content := cmp.Or(s.shown[id], s.shown[mark.Written]); content != "" {
			written += "\n\n" + content
		}
	}
	return written
}

// Has is true once the note of a reference has been shown, or found empty.
func (s *Showing) Has(ref Reference) bool {
	return slices.ContainsFunc(s.Entries, func(entry Entry) bool { return entry.Kind == Note && entry.Address == ref.Address })
}

// Referred lists the blocks of the notes that were shown.
func (s *Showing) Referred() (leaves []note.Leaf) {
	for _, shown := range s.notes {
		leaves = append(leaves, shown.leaves...)
	}
	return leaves
}

// OnlyLacksVision is true if all the items are pictures that another model could read.
func (s *Showing) OnlyLacksVision() bool {
	return !slices.ContainsFunc(s.Entries, func(entry Entry) bool { return entry.Remark != unseen })
}

// PictureTokens estimates those of the pictures whose mark a text holds.
func (s *Showing) PictureTokens(text string) (tokens int) {
	for _, p := range s.pictures {
		if strings.Contains(text, p.target) {
			tokens += s.tokens[p.image]
		}
	}
	return tokens
}

// Illustrated puts each picture after its first mark in the user's messages, unless they have it already.
// One that only the system message names goes at the end of the last, since servers take none there.
func (s *Showing) Illustrated(messages []model.Message) []model.Message {
	messages = slices.Clone(messages)
	last := len(messages) - 1
	for _, p := range s.pictures {
		has := func(part model.Part) bool { return part.Image != nil && part.Image.Name == p.image.Name }
		names := func(part model.Part) bool { return strings.Contains(part.Text, p.target) }
		at := slices.IndexFunc(messages, func(m model.Message) bool { return m.Role == "user" && slices.ContainsFunc(m.Parts, names) })
		switch {
		case slices.ContainsFunc(messages, func(m model.Message) bool { return slices.ContainsFunc(m.Parts, has) }):
		case at >= 0:
			parts := messages[at].Parts
			i := slices.IndexFunc(parts, names)
			before, after, _ := strings.Cut(parts[i].Text, p.target)
			messages[at].Parts = slices.Concat(parts[:i], []model.Part{{Text: before + p.target}, {Image: p.image}, {Text: after}}, parts[i+1:])
		case messages[0].Role == "system" && slices.ContainsFunc(messages[0].Parts, names):
			messages[last].Parts = append(slices.Clip(messages[last].Parts), model.Part{Image: p.image})
		}
	}
	return messages
}
