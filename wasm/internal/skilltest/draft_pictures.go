package skilltest

// What a case that is made from a run keeps of its pictures.

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/picture"
	"siyuan-copilot/wasm/internal/siyuan"
)

var (
	pictureNotKept = diag.Define(diag.Error, "test.picture-not-kept", "the run's picture {address} cannot be kept: {cause}", "无法保留本次运行的图片 {address}：{cause}")
	pictureGone    = diag.Define(diag.Error, "test.picture-gone", "its file is no longer there", "它的文件已不存在")
	notInInput     = diag.Words("it came from another note or a database, which a case does not hold", "它来自其他笔记或数据库，而用例中没有这些内容")
)

// keepPictures copies those that the model saw. The copies are the scaled ones: a skill gets shared, and an original may
// say where it was taken.
func (s *Suite) keepPictures(ctx context.Context, kernel *siyuan.Client, d Draft, c *draftCase) (kept []SavedPicture, err error) {
	texts := []string{string(c.Input), string(c.Document)}
	if c.Block != nil {
		texts = append(texts, string(*c.Block))
	}
	folder, links := path.Dir(s.Skill.File), picture.Linked(texts...)
	if i := slices.IndexFunc(d.Pictures, func(seen string) bool { return !slices.Contains(links, seen) }); i >= 0 {
		return nil, pictureNotKept.New(d.Pictures[i], notInInput)
	}
	c.OCR = map[string]quoted{}
	for _, address := range links {
		name, isFile := picture.FileAt(address)
		asset, isAsset := siyuan.AssetAt(address)
		file := path.Join(folder, name)
		inside := isFile && !path.IsAbs(name) && isWithin(folder, file)
		text, hasText := d.Request.Input.OCR[address]
		switch {
		case inside && s.holds(file):
		case !slices.Contains(d.Pictures, address):
			hasText = hasText || isFile && !isAsset // without which the case would lack a file
		case !inside:
			return nil, pictureOutside.New(c.Name, address)
		default:
			data, err := d.original(ctx, kernel, address)
			if err != nil {
				return nil, pictureNotKept.New(address, err)
			}
			scaled, err := picture.Scale(ctx, data)
			if err != nil {
				return nil, pictureNotKept.New(address, err)
			}
			if kept = append(kept, SavedPicture{File: file, Data: scaled.Data}); isAsset && kernel != nil {
				text, _ = kernel.RecognisedText(ctx, asset) // it only serves a model that takes no pictures
			}
		}
		if hasText || text != "" {
			c.OCR[address] = quoted(text)
		}
	}
	return kept, nil
}

func (d Draft) original(ctx context.Context, kernel *siyuan.Client, address string) ([]byte, error) {
	if data, given := d.Request.Input.Files[address]; given {
		return data, nil
	}
	if asset, isAsset := siyuan.AssetAt(address); isAsset && kernel != nil {
		if data, err := kernel.ReadAsset(ctx, asset, picture.MaxBytes); !errors.Is(err, fs.ErrNotExist) {
			return data, err
		}
	}
	return nil, pictureGone.New()
}
