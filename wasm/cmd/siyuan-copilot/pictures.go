package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/picture"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan"
)

// mostPictureBytes bounds the memory for a text that links to many more pictures than a run reads.
const mostPictureBytes = 512 << 20

var (
	warnPictureFile = diag.Define(diag.Warning, "input.picture-file", "The picture {address} cannot be opened: {cause}", "无法打开图片 {address}：{cause}")
	errPictureBytes = diag.Define(diag.Error, "input.pictures-too-large", "The pictures that {file} links to pass the limit of 512 MB.", "{file} 链接的图片超过了 512 MB 的上限。")
)

// inLink keeps a file's name from ending its link, or from being read as a URL.
var inLink = strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "[", "%5B", "]", "%5D",
	"#", "%23", "?", "%3F", "&", "%26", `\`, "%5C", `"`, "%22", "'", "%27", "`", "%60", "\n", "%0A", "\r", "%0D")

// pictureInput is that of a note which holds only the picture.
func pictureInput(file string, data []byte) (text string, files map[string][]byte) {
	address := "picture"
	if file != "-" {
		address = inLink.Replace(filepath.Base(file))
	}
	return "![](" + address + ")", map[string][]byte{address: data}
}

// linkedPictures reads those that a Markdown file links to by a relative path. A kernel may have the assets that are not there.
func linkedPictures(input run.Input, file string, hasKernel bool) (map[string][]byte, error) {
	if input.Files != nil || file == "" || file == "-" {
		return input.Files, nil
	}
	files, size := map[string][]byte{}, 0
	for _, address := range picture.Linked(input.Selection) {
		name, isFile := picture.FileAt(address)
		if !isFile || strings.HasPrefix(name, "/") {
			continue
		}
		data, err := readPicture(filepath.Join(filepath.Dir(file), filepath.FromSlash(name)))
		if _, isAsset := siyuan.AssetAt(address); err == nil {
			files[address] = data
		} else if !isAsset || !hasKernel {
			say("%s", diag.List{warnPictureFile.New(address, err)}.Report())
		}
		if size += len(data); size > mostPictureBytes {
			return nil, errPictureBytes.New(file)
		}
	}
	return files, nil
}

// readPicture reads enough of a file that is too large for the engine to say so.
func readPicture(file string) ([]byte, error) {
	// Opening a pipe would wait for ever.
	if info, err := os.Stat(file); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	source, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return io.ReadAll(io.LimitReader(source, picture.MaxBytes+1))
}
