package attachment

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/picture"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	asPicture   = diag.Words("as a picture", "以图片形式读取")
	notAsset    = diag.Words("it is not among the workspace's assets, and nothing is fetched from elsewhere", "它不在工作空间的资源文件中，不会从别处下载")
	manyPicture = diag.Words("past the limit of {count} pictures", "超过了 {count} 张图片的上限", mostPictures)
	otherKind   = diag.Words("no text is read from this kind of file", "不读取这类文件的文字")
	noText      = diag.Words("it has no text, as with a scan", "文件中没有文字，可能是扫描件")
	notIndexed  = diag.Words("SiYuan has not indexed its text; rebuild the index in its search of asset content",
		"思源还没有索引它的文字，请在“搜索资源文件内容”中重建索引")
)

// SiYuan's index has the text of the first kinds. The others are text themselves.
var (
	indexedKinds = strings.Fields("pdf docx pptx xlsx epub")
	plainKinds   = strings.Fields("txt md markdown csv tsv json log sql html xml yaml yml toml ini rst adoc textile opml org wiki tex srt vtt " +
		"java h c cpp cs go rs swift kt py php js ts css sh bat cmd")
)

func (r *Reader) fetchPicture(ctx context.Context, found *item, address string) {
	asset, isAsset := siyuan.AssetAt(address)
	data, given := r.Files[address]
	if !given && isAsset {
		data, given = r.Files[asset.Path]
	}
	switch found.private = true; {
	case !given && !isAsset:
		found.Remark = notAsset
	case !given && r.Kernel == nil:
		found.Remark = needsSiYuan
	case r.pictures >= mostPictures:
		found.Remark = manyPicture
	default:
		r.pictures++
		found.Read, found.Remark = true, asPicture
	}
	found.drawn = sync.OnceValues(func() (image *model.Image, err error) {
		r.drawing.Lock()
		defer r.drawing.Unlock()
		file := data
		if !given {
			if file, err = r.Kernel.ReadAsset(ctx, asset, picture.MaxBytes); err != nil {
				return nil, err
			}
		}
		scaled, err := picture.Scale(ctx, file)
		scaled.Name = address
		return &scaled, err
	})
	found.recognised = sync.OnceValue(func() string {
		if found.Read && isAsset && r.Kernel != nil {
			if text, _ := r.Kernel.RecognisedText(ctx, asset); isWorded(text) { // A read-only workspace refuses, and so has none.
				return inLines(text)
			}
		}
		return inLines(r.OCR[address])
	})
}

func (r *Reader) fetchFile(ctx context.Context, found *item, address string) {
	asset, _ := siyuan.AssetAt(address)
	var text string
	var data []byte
	var err error
	switch found.private, found.Remark = true, otherKind; {
	case slices.Contains(indexedKinds, asset.Extension()):
		var indexed bool
		if text, indexed, err = r.Kernel.IndexedText(ctx, asset); indexed {
			text, found.Remark = inLines(text), noText
		} else {
			found.Remark = notIndexed
		}
	case slices.Contains(plainKinds, asset.Extension()):
		data, err = r.Kernel.ReadAsset(ctx, asset, 2*mostText)
		var isText bool
		text, isText = textutil.Decode(data)
		// A file that was cut may end within a character. Its text is then what came before that.
		if isText || len(data) > 2*mostText && len(text) >= mostText {
			found.Remark = diag.Words("the file is empty", "文件是空的")
		} else {
			text, found.Remark = "", diag.Words("its encoding is not UTF-8 or UTF-16", "它的编码不是 UTF-8 或 UTF-16")
		}
	default:
		return
	}
	if r.fetched++; err != nil {
		found.Remark = cause(err)
	} else if isWorded(text) {
		found.words = r.take(found, text, diag.Words("its text, {count} characters", "文字，共 {count} 字", utf8.RuneCountInString(text)))
	}
}

// inLines breaks a text that SiYuan keeps as one line, so that it can be numbered and cut into parts.
func inLines(text string) string {
	const usual, longest = 200, 900
	var out strings.Builder
	length := 0
	for text = strings.TrimSpace(text); text != ""; {
		piece := markdown.FirstSentence(text[:min(len(text), longest)])
		if len(piece) == longest {
			if space := strings.LastIndexAny(piece, " \n"); space > longest/2 {
				piece = piece[:space]
			}
			for len(piece) > 1 && len(piece) < len(text) && !utf8.RuneStart(text[len(piece)]) {
				piece = piece[:len(piece)-1]
			}
		}
		if text = text[len(piece):]; length >= usual {
			piece, length = "\n"+strings.TrimLeft(piece, " "), 0
		}
		length += len(piece)
		out.WriteString(piece)
	}
	return out.String()
}
