package picture

import (
	"context"
	"syscall/js"

	"siyuan-copilot/wasm/internal/bridge"
	"siyuan-copilot/wasm/internal/diag"
)

var noCanvas = diag.Define(diag.Error, "picture.no-canvas", "This browser cannot scale pictures: it lacks OffscreenCanvas.", "此浏览器不支持 OffscreenCanvas，无法缩放图片。").
	WithFix("Update the system or its WebView, or use SiYuan on a computer.", "请更新系统或其 WebView，或在电脑上使用思源。")

// canvas is an OffscreenCanvas. The browser does the work, since the engine has no room for decoders.
type canvas struct{ js.Value }

func draw(ctx context.Context, data []byte, file header) (canvas, error) {
	global := js.Global()
	if !global.Get("createImageBitmap").Truthy() || !global.Get("OffscreenCanvas").Truthy() {
		return canvas{}, noCanvas.New()
	}
	bytes := global.Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(bytes, data)
	// The bitmap comes upright. Chromium 95 would throw at imageOrientation: "from-image".
	bitmap, err := bridge.Await(ctx, global.Call("createImageBitmap", global.Get("Blob").New([]any{bytes})))
	switch {
	case ctx.Err() != nil:
		return canvas{}, context.Cause(ctx)
	case err != nil:
		return canvas{}, broken.New(file.format)
	}
	defer bitmap.Call("close")

	width, height := fit(bitmap.Get("width").Int(), bitmap.Get("height").Int())
	drawn := canvas{global.Get("OffscreenCanvas").New(width, height)}
	pen := drawn.Call("getContext", "2d")
	if !pen.Truthy() {
		return canvas{}, noCanvas.New()
	}
	pen.Set("fillStyle", "#fff")
	pen.Call("fillRect", 0, 0, width, height)
	pen.Set("imageSmoothingQuality", "high")
	pen.Call("drawImage", bitmap, 0, 0, width, height)
	return drawn, nil
}

func (c canvas) size() (width, height int) { return c.Get("width").Int(), c.Get("height").Int() }

func (c canvas) encode(ctx context.Context, mediaType string) ([]byte, error) {
	blob, err := bridge.Await(ctx, c.Call("convertToBlob", map[string]any{"type": mediaType, "quality": jpegQuality / 100.0}))
	if err != nil {
		return nil, err
	}
	buffer, err := bridge.Await(ctx, blob.Call("arrayBuffer"))
	if err != nil {
		return nil, err
	}
	data := make([]byte, buffer.Get("byteLength").Int())
	js.CopyBytesToGo(data, js.Global().Get("Uint8Array").New(buffer))
	return data, nil
}
