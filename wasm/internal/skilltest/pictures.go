package skilltest

// The pictures that a case's text links to.

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/picture"
	"siyuan-copilot/wasm/internal/siyuan"
)

var (
	noPicture = diag.Define(diag.Error, "test.no-picture", "the case \"{name}\" links the picture {address}, and there is no file {file}", "用例“{name}”链接了图片 {address}，但没有 {file} 这个文件").
			WithFix("Put the file there. For a link that needs none, write `ocr: {\"{address}\": \"\"}` in the case.", "请把文件放到该位置；如果这个链接不需要文件，请在用例中写 `ocr: {\"{address}\": \"\"}`。")
	pictureOutside = diag.Define(diag.Error, "test.picture-outside", "the case \"{name}\" links the picture {address}, which is outside the skill's folder", "用例“{name}”链接的图片 {address} 在技能文件夹之外").
			WithFix("Copy it beside the test file.", "请把它复制到测试文件旁边。")
	strayOCR = diag.Define(diag.Error, "test.stray-ocr", "the case \"{name}\" gives OCR text for {address}, and links no such picture", "用例“{name}”给出了 {address} 的 OCR 文字，却没有链接这张图片")
)

// links lists the addresses of all the case's pictures.
func (c testCase) links() []string {
	texts := []string{c.Input, c.document}
	if c.block != nil {
		texts = append(texts, *c.block)
	}
	for _, note := range c.notes {
		texts = append(texts, note.Content)
	}
	return picture.Linked(texts...)
}

// findPictures fills c.Pictures. It reads none, since the Studio loads a suite at each pause in typing.
func (s *Suite) findPictures(c *testCase) (problems diag.List) {
	folder, links := path.Dir(c.File), c.links()
	for _, address := range links {
		name, isFile := picture.FileAt(address)
		if !isFile {
			continue
		}
		file := path.Join(folder, name)
		if beside := path.Join(path.Dir(c.InputFile), name); c.InputFile != "" && isWithin(folder, beside) && s.holds(beside) {
			file = beside
		}
		text, named := c.OCR[address]
		_, isAsset := siyuan.AssetAt(address)
		switch inside := !path.IsAbs(name) && isWithin(folder, file); {
		case inside && s.holds(file):
			if c.Pictures == nil {
				c.Pictures = map[string]string{}
			}
			c.Pictures[address] = file
		case isAsset, named && text == "": // Text from a note links to SiYuan's assets, which a test does not have.
		case inside:
			problems = append(problems, noPicture.New(c.Name, address, file))
		default:
			problems = append(problems, pictureOutside.New(c.Name, address))
		}
	}
	for _, address := range slices.Sorted(maps.Keys(c.OCR)) {
		if _, linked := slices.BinarySearch(links, address); !linked {
			problems = append(problems, strayOCR.New(c.Name, address))
		}
	}
	return problems
}

func isWithin(folder, file string) bool {
	return fs.ValidPath(file) && file != "." && (folder == "." || strings.HasPrefix(file, folder+"/"))
}

// holds goes by listings, so that letter case counts on every system, and no symbolic link leads out of the skill's folder.
func (s *Suite) holds(file string) bool {
	mode, found := s.modeOf(file)
	for folder := path.Dir(file); found && folder != path.Dir(s.Skill.File) && folder != "."; folder = path.Dir(folder) {
		above, listed := s.modeOf(folder)
		found = listed && above.IsDir()
	}
	return found && mode.IsRegular()
}

func (s *Suite) modeOf(file string) (fs.FileMode, bool) {
	folder := path.Dir(file)
	if s.listed[folder] == nil {
		s.listed[folder] = map[string]fs.FileMode{}
		entries, _ := fs.ReadDir(s.place, folder) // a folder that is not there holds nothing
		for _, entry := range entries {
			s.listed[folder][entry.Name()] = entry.Type()
		}
	}
	mode, found := s.listed[folder][path.Base(file)]
	return mode, found
}

// readPictures gives a case's run.Input.Files.
func (s *Suite) readPictures(c testCase) (map[string][]byte, error) {
	files := map[string][]byte{}
	for address, file := range c.Pictures {
		data, err := readAtMost(s.place, file, picture.MaxBytes>>20)
		if err != nil {
			return nil, unreadable.New(file, err)
		}
		files[address] = data
	}
	return files, nil
}
