package library

import (
	"io"
	"io/fs"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	tooLarge = diag.Define(diag.Error, "skill.too-large", "the file is larger than the limit of 1 MB", "文件超过 1 MB 的上限").
			WithFix("Move reference material to other files in the skill's folder.", "请把参考资料移到技能文件夹中的其他文件。")
	notText = diag.Define(diag.Error, "skill.not-utf8",
		"the file is not UTF-8 text: it is in another encoding, such as GBK (ANSI), or is not text at all",
		"文件不是 UTF-8 文本：它使用了 GBK（ANSI）等其他编码，或者不是文本文件").
		WithFix("Save it again with the encoding UTF-8.", "请以 UTF-8 编码重新保存。")
)

// Read reads a file as text with \n line ends. Problems call it by the name `shown`.
func (sc *scan) Read(at skill.Location, shown string) (string, error) {
	data, err := sc.bytesOf(at)
	if err != nil {
		return "", skill.CannotRead(shown, err).At(diag.WholeFile(shown, ""), 0)
	}
	if len(data) > skill.MaxFileSize {
		return "", tooLarge.New().At(diag.WholeFile(shown, ""), 0)
	}
	return Decode(shown, data)
}

func (sc *scan) bytesOf(at skill.Location) ([]byte, error) {
	if data, ok := sc.judged.LoadAndDelete(at); ok {
		return data.([]byte), nil
	}
	return readAtMost(sc.Of(at.Source), at.File, skill.MaxFileSize+1)
}

// Decode turns the bytes of any text file, such as an input or a test, into text with \n line ends.
func Decode(file string, data []byte) (string, error) {
	text, ok := textutil.Decode(data)
	if !ok {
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
