//go:build !js

package picture

import (
	"bytes"
	"context"
	"image"
	_ "image/gif" // adds its decoder
	"image/jpeg"
	"image/png"

	_ "golang.org/x/image/bmp" // adds its decoder
	scaling "golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // adds its decoder

	"siyuan-copilot/wasm/internal/diag"
)

type canvas struct{ *image.RGBA }

func draw(ctx context.Context, data []byte, file header) (canvas, error) {
	if file.format == "AVIF" {
		return canvas{}, unsupported.New(file.format)
	}
	const flags, animated = 20, 2
	if file.format == "WebP" && len(data) > flags && bytes.HasPrefix(data[12:], []byte("VP8X")) && data[flags]&animated != 0 {
		return canvas{}, unsupported.New(diag.Words("animated WebP", "动画 WebP"))
	}
	source, _, err := image.Decode(bytes.NewReader(data))
	if err != nil || source.Bounds().Empty() {
		return canvas{}, broken.New(file.format)
	}
	if ctx.Err() != nil {
		return canvas{}, context.Cause(ctx)
	}
	width, height := fit(source.Bounds().Dx(), source.Bounds().Dy())
	drawn := image.NewRGBA(image.Rect(0, 0, width, height))
	scaling.Draw(drawn, drawn.Rect, image.White, image.Point{}, scaling.Src)
	if drawn.Rect.Size() == source.Bounds().Size() {
		scaling.Draw(drawn, drawn.Rect, source, source.Bounds().Min, scaling.Over)
	} else {
		scaling.BiLinear.Scale(drawn, drawn.Rect, source, source.Bounds(), scaling.Over, nil)
	}
	return canvas{upright(drawn, orientation(file.exif))}, nil
}

func (c canvas) size() (width, height int) { return c.Rect.Dx(), c.Rect.Dy() }

func (c canvas) encode(_ context.Context, mediaType string) ([]byte, error) {
	var out bytes.Buffer
	var err error
	if mediaType == pngType {
		err = png.Encode(&out, c.RGBA)
	} else {
		err = jpeg.Encode(&out, c.RGBA, &jpeg.Options{Quality: jpegQuality})
	}
	return out.Bytes(), err
}
