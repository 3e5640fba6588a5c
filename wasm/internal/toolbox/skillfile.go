package toolbox

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
)

var (
	errNoFolder = diag.Define(diag.Error, "tools.no-folder",
		"This skill is a single file, so it has no folder to read.", "该技能只有一个文件，没有可读取的文件夹。")
	errOutsideFolder = diag.Define(diag.Error, "tools.outside-folder",
		"{path} is not a path inside the skill's folder. Hidden files and links are not read.", "{path} 不是技能文件夹内的路径。隐藏文件和链接不可读取。")
	errNoFile = diag.Define(diag.Error, "tools.no-file",
		"The skill has no file {path}. The folder {folder} holds: {names}.", "技能中没有文件 {path}。文件夹 {folder} 中有：{names}。")
	errNotText = diag.Define(diag.Error, "tools.not-text",
		"{path} is not UTF-8 text of at most 1 MB.", "{path} 不是 1 MB 以内的 UTF-8 文本。")
)

func skillFileTool() Builtin {
	return Builtin{
		use: (*Set).readSkillFile, needs: needsNothing,
		Name: "readSkillFile", Description: "Read a file in this skill's folder.", Params: tool.Params{{Name: "path", Kind: tool.Text}},
	}
}

func (s *Set) readSkillFile(_ context.Context, args tool.Args) (tool.Result, error) {
	if s.skill.Folder == nil {
		return tool.Result{}, errNoFolder.New()
	}
	name := path.Clean(strings.ReplaceAll(strings.TrimSpace(args.Text("path")), `\`, "/"))
	info, err := walkTo(s.skill.Folder, name)
	if err != nil {
		return tool.Result{}, err
	}
	if info.IsDir() {
		entries, err := fs.ReadDir(s.skill.Folder, name)
		return tool.Result{Data: visibleNames(entries)}, err
	}
	if info.Size() > skill.MaxFileSize {
		return tool.Result{}, errNotText.New(name)
	}
	content, err := fs.ReadFile(s.skill.Folder, name)
	text, ok := textutil.Decode(content)
	if len(text) > skill.MaxFileSize || !ok {
		return tool.Result{}, errNotText.New(name)
	}
	return tool.Result{Text: text, Data: text}, err
}

func isText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

// walkTo looks at every step of a path, since a link at any of them could lead out of the folder.
func walkTo(folder fs.FS, name string) (fs.FileInfo, error) {
	if name == "." {
		return fs.Stat(folder, name)
	}
	if !fs.ValidPath(name) || strings.Contains("/"+name, "/.") {
		return nil, errOutsideFolder.New(name)
	}
	var entry fs.DirEntry
	parent := "."
	for step := range strings.SplitSeq(name, "/") {
		entries, err := fs.ReadDir(folder, parent)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() == step })
		if at < 0 {
			return nil, errNoFile.New(name, parent, visibleNames(entries))
		}
		if entry, parent = entries[at], path.Join(parent, step); entry.Type()&^fs.ModeDir != 0 {
			return nil, errOutsideFolder.New(name)
		}
	}
	return entry.Info()
}

func visibleNames(entries []fs.DirEntry) []string {
	names := []string{}
	for _, entry := range entries {
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			names = append(names, entry.Name()+"/")
		default:
			names = append(names, entry.Name())
		}
	}
	return names
}
