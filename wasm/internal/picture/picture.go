// Package picture makes a picture file fit to send to a model. Every picture is drawn afresh, so that none of its
// metadata, such as where it was taken, leaves the machine.
package picture

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
)

const (
	// MaxBytes is the largest file that is read.
	MaxBytes = 32 << 20
	// maxPixels bounds the memory: a decoded pixel takes four bytes, however small the file is.
	maxPixels = 64_000_000

	// longestSide is about where hosted models scale a picture down themselves.
	longestSide = 1568
	// legibleSide is what the shorter side of a long screenshot keeps, until the longer one is longestStrip.
	legibleSide, longestStrip = 768, 8000

	jpegQuality = 85
	// largestPNG parts drawings and screenshots, whose letters JPEG would blur, from photos that were saved as PNG.
	largestPNG = 1 << 20

	jpegType, pngType = "image/jpeg", "image/png"
)

var (
	unsupported = diag.Define(diag.Error, "picture.format", "A picture in the format {format} cannot be read.", "无法读取 {format} 格式的图片。").
			WithFix(saveAsEn, saveAsZh)
	notPicture = diag.Define(diag.Error, "picture.unknown", "The file is not a PNG, JPEG, GIF, WebP or BMP picture.", "该文件不是 PNG、JPEG、GIF、WebP 或 BMP 图片。").
			WithFix(saveAsEn, saveAsZh)
	broken = diag.Define(diag.Error, "picture.broken", "The {format} picture is damaged or incomplete.", "这张 {format} 图片已损坏或不完整。").
		WithFix(saveAsEn, saveAsZh)
	// TooLarge is for a file over MaxBytes.
	TooLarge = diag.Define(diag.Error, "picture.too-large", "The picture's file is over the limit of 32 MB.", "图片文件超过了 32 MB 的上限。").
			WithFix(smallerEn, smallerZh)
	tooManyPixels = diag.Define(diag.Error, "picture.too-many-pixels", "The picture has {width} × {height} pixels, over the limit of 64 million.", "图片有 {width} × {height} 像素，超过了 6400 万像素的上限。").
			WithFix(smallerEn, smallerZh)
)

const (
	saveAsEn, saveAsZh   = "Save it as PNG or JPEG.", "请另存为 PNG 或 JPEG。"
	smallerEn, smallerZh = "Use a smaller copy.", "请换用较小的副本。"
)

// Scale returns the picture upright, on white and no larger than a model can use, as JPEG or PNG. Of an animation it
// takes the first frame. The caller gives it its Name.
func Scale(ctx context.Context, data []byte) (model.Image, error) {
	file, err := inspect(data)
	if err != nil {
		return model.Image{}, err
	}
	drawn, err := draw(ctx, data, file)
	if err != nil {
		return model.Image{}, err
	}
	image := model.Image{MediaType: pngType, Original: Hash(data)}
	image.Width, image.Height = drawn.size()
	if file.format != "JPEG" {
		image.Data, err = drawn.encode(ctx, pngType)
	}
	if err == nil && (image.Data == nil || len(image.Data) > largestPNG) {
		image.MediaType = jpegType
		image.Data, err = drawn.encode(ctx, jpegType)
	}
	if err != nil {
		return model.Image{}, err
	}
	return image, nil
}

// Hash is a file's model.Image.Original.
func Hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// fit is the size at which a picture is sent. It is never enlarged.
func fit(width, height int) (int, int) {
	long, short := float64(max(width, height)), float64(min(width, height))
	factor := min(1, max(longestSide/long, legibleSide/short), longestStrip/long)
	side := func(pixels int) int { return max(1, int(math.Round(float64(pixels)*factor))) }
	return side(width), side(height)
}
