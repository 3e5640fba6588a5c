// Package attachment reads what a note shows beside its own text: pictures, files, databases, embeds, and the notes that
// references name. A Reader fetches all of that once, on this machine. A Showing says what of it one model is given.
package attachment

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/workspace"
)

// The limits of one run.
const (
	mostPictures = 10
	// mostFetched counts files, databases and embeds together.
	mostFetched = 50
	mostText    = 1 << 20
	mostRows    = 1000
	mostResults = 200
	deepest     = 3
)

// Kind is what an item is. The values are those of run.AttachmentKind.
type Kind string

// The kinds. Audio, video, frames and widgets are files.
const (
	Picture  Kind = "picture"
	File     Kind = "file"
	Database Kind = "database"
	Embed    Kind = "embed"
	Note     Kind = "note"
)

var (
	needsSiYuan = diag.Words("only SiYuan can give it, and this run has none", "需要连接思源才能读取")
	missing     = diag.Words("the file is not among the workspace's assets", "工作空间的资源文件中没有这个文件")
	playing     = diag.Words("audio, video, web pages and widgets are not read", "不读取音频、视频、网页和挂件")
	tooMany     = diag.Words("past the limit of {count} files, databases and embeds", "超过了 {count} 个文件、数据库和嵌入块的上限", mostFetched)
	tooMuch     = diag.Words("past the limit of 1 MB of attached text", "超过了附带文字 1 MB 的上限")
	tooDeep     = diag.Words("nested more than {count} deep", "嵌套超过 {count} 层", deepest)
)

// Entry says how an item was read, or why it was not.
type Entry struct {
	Kind          Kind
	Address, Name string
	Read          bool
	Remark        diag.Text
}

// item is one thing as it was fetched.
type item struct {
	Entry
	// private is true of what leaves the machine only with the user's consent.
	private bool
	// drawn and recognised give a picture and its OCR text. Each is fetched when a model is first to get it.
	drawn      func() (*model.Image, error)
	recognised func() string
	// words are a file's. They are never searched for marks.
	words string
	// body is what a database, embed or note shows, and leaves are a note's blocks.
	body   *Text
	leaves []note.Leaf
}

// Text is Markdown with the items that its marks stand for.
type Text struct {
	markdown string
	lines    []string
	places   []place
}

type place struct {
	markdown.Shown
	*item
}

// Reader serves one run, with all its steps.
type Reader struct {
	// Kernel may be nil. Notes then stand in for it, and Files and OCR hold the pictures and their text by their address.
	Kernel *siyuan.Client
	Notes  workspace.Reader
	Files  map[string][]byte
	OCR    map[string]string
	NoteID string

	// drawing has one picture in memory at a time.
	drawing, mu              sync.Mutex
	items                    map[string]*item
	pictures, fetched, bytes int
}

// Source is a text to read.
type Source struct {
	Markdown string
	// Views are the blocks of its embeds and databases, as far as they are known.
	Views []note.View
	// References are those that bring their note along, where the text has them.
	References []Reference
	// Wanted may be nil. A mark that it refuses stays plain text.
	Wanted func(markdown.Shown) bool
}

// Read fetches all that the text shows. What fails is kept with its cause.
func (r *Reader) Read(ctx context.Context, source Source) *Text {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.read(ctx, source, 0)
}

func (r *Reader) read(ctx context.Context, source Source, depth int) *Text {
	marks, lines := markdown.FindShown(source.Markdown)
	text := &Text{markdown: source.Markdown, lines: lines}
	views := map[string][]note.View{}
	for _, view := range source.Views {
		views[view.Written] = append(views[view.Written], view)
	}
	for _, mark := range marks {
		// Two blocks of one database are written alike, and may have different views.
		var view note.View
		if same := views[mark.Written]; same != nil {
			view, views[mark.Written] = same[0], append(same[1:], same[0])
		}
		var found *item
		switch at := slices.IndexFunc(source.References, func(ref Reference) bool { return ref.Address == mark.Address }); {
		case mark.Kind == markdown.ShownReference && at >= 0:
			found = r.open(ctx, source.References[at])
		case source.Wanted == nil || source.Wanted(mark):
			found = r.fetch(ctx, mark, view, depth)
		}
		if found != nil {
			text.places = append(text.places, place{mark, found})
		}
	}
	return text
}

// describe names what a mark stands for. It is false of one that shows nothing, such as a link to a web page.
func describe(mark markdown.Shown, view note.View) (Entry, bool) {
	entry := Entry{Kind: File, Address: textutil.Cut(mark.Address, 300)}
	asset, isAsset := siyuan.AssetAt(mark.Address)
	if entry.Name = textutil.Cut(mark.Address, 80); isAsset {
		entry.Address, entry.Name = asset.Path, stamp().ReplaceAllString(path.Base(asset.Path), "")
	}
	switch mark.Kind {
	case markdown.ShownImage:
		entry.Kind = Picture
	case markdown.ShownLink, markdown.ShownAnnotation:
		return entry, isAsset
	case markdown.ShownReference:
		return entry, false
	case markdown.ShownDatabase:
		entry.Kind, entry.Name = Database, ""
	case markdown.ShownEmbed:
		entry.Kind, entry.Name = Embed, textutil.Cut(textutil.OneLine(mark.Address), 60)
		// Without its block, a line in braces is more likely a template's.
		if view.Block == "" && !embedStatement().MatchString(mark.Address) {
			return entry, false
		}
	}
	if view.Block != "" {
		entry.Address = view.Block
	}
	return entry, true
}

var (
	stamp          = textutil.Pattern(`-\d{14}-[0-9a-z]{7}`)
	embedStatement = textutil.Pattern(`(?is)^(?://!js|(?:select|with)\s.*\bfrom\s)`)
)

func (r *Reader) fetch(ctx context.Context, mark markdown.Shown, view note.View, depth int) *item {
	entry, shows := describe(mark, view)
	if !shows {
		return nil
	}
	// An item is known before its body is read, so an embed that holds itself comes to an end.
	found, isNew := r.item(entry)
	switch {
	case !isNew:
	case entry.Kind == Picture:
		r.fetchPicture(ctx, found, mark.Address)
	case mark.Kind == markdown.ShownPlayer:
		found.Remark = playing
	case r.Kernel == nil:
		found.Remark = needsSiYuan
	case depth > deepest:
		found.Remark = tooDeep
	case r.fetched >= mostFetched:
		found.Remark = tooMany
	case r.bytes >= mostText:
		found.Remark = tooMuch
	case entry.Kind == File:
		r.fetchFile(ctx, found, mark.Address)
	case entry.Kind == Database:
		r.fetchDatabase(ctx, found, mark.Address, view, depth)
	default:
		r.fetchEmbed(ctx, found, mark.Address, view, depth)
	}
	return found
}

func (r *Reader) item(entry Entry) (found *item, isNew bool) {
	key := string(entry.Kind) + entry.Address
	if r.items == nil {
		r.items = map[string]*item{}
	}
	if isNew = r.items[key] == nil || r.items[key].Remark == tooDeep; isNew {
		r.items[key] = &item{Entry: entry}
	}
	return r.items[key], isNew
}

// take marks an item as read, and cuts its text to the room that is left.
func (r *Reader) take(found *item, text string, remark diag.Text) string {
	room := max(mostText-r.bytes, 0)
	if r.bytes += len(text); len(text) > room {
		text = strings.ToValidUTF8(text[:room], "")
		remark = diag.Words("only its beginning; the rest is {cause}", "只读取了开头，其余部分{cause}", tooMuch)
	}
	found.Read, found.Remark = true, remark
	return text
}

func cause(err error) diag.Text {
	if errors.Is(err, fs.ErrNotExist) {
		return missing
	}
	problem := diag.From(err)[0]
	if problem.Fix.En == "" {
		return problem.Text()
	}
	return diag.Words("{problem} {fix}", "{problem}{fix}", problem.Text(), problem.Fix)
}
