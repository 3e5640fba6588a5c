package skill

import (
	"errors"
	"io"
	"io/fs"
	"strings"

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
