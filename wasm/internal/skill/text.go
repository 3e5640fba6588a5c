package skill

import (
	"errors"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"siyuan-copilot/wasm/internal/diag"
)

// MaxFileSize bounds a skill file and each of its scripts.
const MaxFileSize = 1 << 20

var (
	unreadable = diag.Define(diag.Error, "skill.unreadable", "{file} cannot be read: {cause}", "无法读取 {file}：{cause}")
	tooLarge   = diag.Define(diag.Error, "skill.too-large", "the file is larger than the limit of 1 MB", "文件超过 1 MB 的上限").
			WithFix("Move reference material to other files in the skill's folder.", "请把参考资料移到技能文件夹中的其他文件。")
	notText = diag.Define(diag.Error, "skill.not-utf8",
		"the file is not UTF-8 text: it is in another encoding, such as GBK (ANSI), or is not text at all",
		"文件不是 UTF-8 文本：它使用了 GBK（ANSI）等其他编码，或者不是文本文件").
		WithFix("Save it again with the encoding UTF-8.", "请以 UTF-8 编码重新保存。")
)

// readText reads a file as text with \n line ends. Problems call it by the name `shown`.
func readText(fsys fs.FS, name, shown string) (string, *diag.Diagnostic) {
	data, err := readAtMost(fsys, name, MaxFileSize+1)
	if err != nil {
		return "", cannotRead(shown, err).At(diag.WholeFile(shown, ""), 0)
	}
	if len(data) > MaxFileSize {
		return "", tooLarge.New().At(diag.WholeFile(shown, ""), 0)
	}
	return decode(shown, data)
}

// Decode turns the bytes of any text file, such as an input or a test, into text with \n line ends.
func Decode(file string, data []byte) (string, error) {
	text, problem := decode(file, data)
	if problem != nil {
		return "", problem
	}
	return text, nil
}

func decode(file string, data []byte) (string, *diag.Diagnostic) {
	decoded, _, err := transform.Bytes(transform.Chain(textunicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	text, _, binary := strings.Cut(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded)), "\x00")
	if err != nil || binary {
		return "", notText.New().At(diag.WholeFile(file, text), len(text))
	}
	return text, nil
}

func readAtMost(fsys fs.FS, name string, size int64) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, size))
}

func cannotRead(name string, err error) *diag.Diagnostic {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return unreadable.New(name, err)
}

// pattern compiles on first use, because every request starts a new engine.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func trimSpan(span diag.Span) diag.Span {
	text := strings.TrimRightFunc(span.Text(), isBlank)
	return span.Slice(len(text)-len(trimLeft(text)), len(text))
}

func trimLeft(s string) string { return strings.TrimLeftFunc(s, isBlank) }

// isBlank also covers the zero-width characters that come along with text copied from an editor.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func isASCII(s string) bool { return len(s) == utf8.RuneCountInString(s) }

func containsFold(list []string, word string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, word) })
}

// narrow turns the full-width letters, digits and signs of a Chinese keyboard into ASCII.
func narrow(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= '！' && r <= '～' {
			return r - '！' + '!'
		}
		return r
	}, s)
}

// splitOn cuts at any of the separators and drops empty pieces.
func splitOn(s, separators string) []string {
	var pieces []string
	for piece := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if piece = strings.TrimSpace(piece); piece != "" {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

func inBoth(text string) diag.Text { return diag.Text{En: text, Zh: text} }

// Suggest makes the nearest candidate, if one is near, the diagnostic's fix.
// A diagnostic that points at the word also gets its line mended.
func Suggest(d *diag.Diagnostic, word string, candidates []string) *diag.Diagnostic {
	if nearest := diag.Nearest(word, candidates); nearest != "" {
		d.Fix = diag.Text{En: "Did you mean " + nearest + "?", Zh: "是不是 " + nearest + "？"}
		mend(d, word, nearest)
	}
	return d
}

// mend sets FixedLine by replacing the first `old` at or after the diagnostic's column.
func mend(d *diag.Diagnostic, old, replacement string) {
	line := []rune(d.SourceLine)
	column := min(max(d.Column-1, 0), len(line))
	if rest := string(line[column:]); strings.Contains(rest, old) && !strings.HasSuffix(rest, "…") {
		d.FixedLine = string(line[:column]) + strings.Replace(rest, old, replacement, 1)
	}
}
