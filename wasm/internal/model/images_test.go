package model_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
)

const refusesImages = "chat.refuses-images"

func showing(text string) model.Request {
	request := asking(text)
	image := &model.Image{Name: "board.png", Original: "abc", MediaType: "image/png", Width: 1120, Height: 700, Data: []byte("pixels")}
	request.Messages[0].Parts = append(request.Messages[0].Parts, model.Part{Image: image})
	return request
}

func countedAs(text string, promptTokens int) modeltest.Reply {
	return modeltest.Events(modeltest.Content(text), modeltest.Finish("stop"), modeltest.Usage(promptTokens, 2), modeltest.Done)
}

func TestAModelThatReadsOnlyTextIsRemembered(t *testing.T) {
	for server, reply := range map[string]modeltest.Reply{
		"llama.cpp":    modeltest.Error(500, "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj"),
		"Ollama":       modeltest.Error(500, "this model is missing data required for image input"),
		"Ollama cloud": modeltest.Error(400, "this model does not support image input (ref: 1)"),
		"LM Studio":    modeltest.Status(400, `{"error":"Model does not support images. Please use a model that does."}`),
		"in a stream":  modeltest.Events(`{"error":{"message":"Model does not support images. Please use a model that does."}}`),
		"vLLM":         modeltest.Status(400, `{"object":"error","message":"facebook/opt-125m is not a multimodal model None","code":400}`),
		"vLLM, off":    modeltest.Error(400, "At most 0 image(s) may be provided in one request."),
		"DeepSeek":     modeltest.Error(400, "Failed to deserialize the JSON body into the target type: messages[0]: unknown variant `image_url`, expected `text`"),
		"OpenAI":       modeltest.Error(400, "Invalid content type. image_url is only supported by certain models."),
		"OpenRouter":   modeltest.Status(404, `{"error":{"message":"No endpoints found that support image input","code":404}}`),
		"DashScope":    modeltest.Error(400, "The provided messages input is invalid. The error info is [Unexpected item type in content]."),
		"Zhipu":        modeltest.Error(400, "messages.content.type 参数非法，取值范围 ['text']"),
		"SiliconFlow":  modeltest.Status(400, `{"code":20041,"message":"The model is not a VLM"}`),
		"Volcengine":   modeltest.Error(400, "Model do not support image input. Request id: 1"),
		"a part type":  modeltest.Error(400, "Invalid request: unsupported content type: image_url"),
		"in Chinese":   modeltest.Error(400, "当前模型不支持图片输入"),
	} {
		t.Run(server, func(t *testing.T) {
			w := newWire(reply, modeltest.Text("hello"))
			first := stream(t, w.Client, target, showing("hi"))
			equal(t, "the first call", []any{code(first.err), first.Learned, len(w.requests), len(first.notices)}, []any{refusesImages, true, 1, 0})

			known := target
			known.Quirks = first.Quirks
			equal(t, "asked beforehand", []string{code(target.RefusedImages()), code(known.RefusedImages())}, []string{"", refusesImages})
			equal(t, "the next", []any{code(stream(t, w.Client, known, showing("hi")).err), len(w.requests)}, []any{refusesImages, 1})
			equal(t, "text alone", stream(t, w.Client, known, asking("hi")).shown, "hello")
		})
	}
}

func TestARefusalThatMayBeAboutThesePicturesIsNotRemembered(t *testing.T) {
	for _, reply := range []modeltest.Reply{
		modeltest.Error(400, "API 调用参数有误，请检查文档。"),
		modeltest.Error(400, "You have uploaded an unsupported image. Please make sure your image is valid."),
		modeltest.Error(400, "The model does not support image format webp"),
		modeltest.Error(400, "不支持图片格式"),
		modeltest.Error(400, "At most 1 image(s) may be provided in one request."),
		modeltest.Status(400, `{"error":{"message":"the request exceeds the available context size","n_prompt_tokens":2300,"n_ctx":2048}}`),
		modeltest.Status(413, "<html><title>413 Request Entity Too Large</title></html>"),
		modeltest.Status(415, ""),
		modeltest.Status(422, `{"detail":[{"msg":"Input should be a valid string","input":[{"url":"data:image/png;base64,cGl4ZWxz"}]}]}`),
		modeltest.Error(500, "failed to process image"),
		modeltest.Error(500, `can only concatenate str (not "list") to str`),
	} {
		w := newWire(reply)
		got := stream(t, w.Client, target, showing("hi"))
		equal(t, fmt.Sprint(got.err), []any{code(got.err), got.Learned, len(w.requests)}, []any{refusesImages, false, 1})
		equal(t, "the picture is quoted", strings.Contains(got.err.Error(), "cGl4"), false)
	}
}

func TestOtherFailuresAreNotBlamedOnPictures(t *testing.T) {
	seeing := target
	seeing.Model = "llama3.2-vision"
	for want, reply := range map[string]modeltest.Reply{
		"chat.wrong-key":        modeltest.Error(400, "API key not valid"),
		"chat.unknown-model":    modeltest.Error(404, `model "llama3.2-vision" not found`),
		"chat.no-tools":         modeltest.Error(400, "llama3.2-vision does not support tools"),
		"chat.rate-limit":       modeltest.Error(429, "Rate limit reached on images per min"),
		"chat.server-failed":    modeltest.Error(500, "llama3.2-vision ran out of memory"),
		"chat.context-too-long": modeltest.Status(400, `{"error":{"message":"the request exceeds the available context size","n_prompt_tokens":5000,"n_ctx":4096}}`),
	} {
		got := stream(t, newWire(reply).Client, seeing, showing(strings.Repeat("长", 3000)))
		equal(t, want, []any{code(got.err), got.Learned}, []any{want, false})
	}

	request := showing("hi")
	request.Temperature = new(0.0)
	w := newWire(modeltest.Error(400, "temperature is not supported"), modeltest.Text("a board"))
	equal(t, "a refused parameter", stream(t, w.Client, target, request).shown, "a board")
	equal(t, "the picture stays", w.sent("messages.0.content.1.image_url.url")[1], `"data:image/png;base64,cGl4ZWxz"`)

	plain := stream(t, newWire(modeltest.Error(400, "does not support images")).Client, target, asking("hi"))
	equal(t, "with no picture", code(plain.err), "chat.refused")
}

func TestOllamaIsAskedBeforeItGetsAPicture(t *testing.T) {
	for shown, want := range map[string][]any{
		`{"capabilities":["completion"]}`:          {refusesImages, model.ImagesRefused, 1},
		`{"capabilities":["completion","vision"]}`: {"", model.ImagesRead, 2},
		`{"modelfile":"an old version"}`:           {"", model.ImageSupport(""), 2},
	} {
		w := newWire(modeltest.Status(200, shown), countedAs("a board", 900))
		got := stream(t, w.Client, targetAt("http://ollama.test:11434"), showing("hi"))
		equal(t, shown, []any{code(got.err), got.Quirks.Images, len(w.requests)}, want)
		equal(t, "the question", w.requests[0].URL.Path+w.requests[0].JSON.Raw, `/api/show{"model":"qwen2.5"}`)
	}
}

func TestAServerThatLeavesPicturesOutIsFoundOut(t *testing.T) {
	ollama := modeltest.Events(`{"system_fingerprint":"fp_ollama","choices":[{"delta":{"content":"made up"},"finish_reason":"stop"}]}`, modeltest.Done)
	for name, c := range map[string]struct {
		replies []modeltest.Reply
		shown   string
		found   model.ImageSupport
	}{
		"blind":                   {[]modeltest.Reply{countedAs("made up", 30), countedAs("Blue", 20)}, "", model.ImagesRefused},
		"Ollama on another port":  {[]modeltest.Reply{ollama, modeltest.Status(200, `{"capabilities":["completion"]}`)}, "", model.ImagesRefused},
		"sees, and counts text":   {[]modeltest.Reply{countedAs("a board", 30), countedAs("Yellow.", 20)}, "a board", model.ImagesRead},
		"counts the picture":      {[]modeltest.Reply{countedAs("a board", 290)}, "a board", ""},
		"counts nothing":          {[]modeltest.Reply{modeltest.Text("a board")}, "a board", ""},
		"counts what is uncached": {[]modeltest.Reply{countedAs("a board", 1)}, "a board", ""},
		"has one count for all":   {[]modeltest.Reply{countedAs("a board", 30), countedAs("a board", 30)}, "a board", ""},
		"fails the test request":  {[]modeltest.Reply{countedAs("a board", 30), modeltest.Error(400, "too small")}, "a board", ""},
	} {
		w := newWire(c.replies...)
		got := stream(t, w.Client, target, showing("What does the secret board say?"))
		equal(t, name, []any{got.shown, got.Message.Text(), got.Quirks.Images, got.Learned, len(w.requests), code(got.err) == refusesImages},
			[]any{c.shown, c.shown, c.found, c.found != "", len(c.replies), c.shown == ""})
		for _, later := range w.requests[1:] {
			equal(t, "the user's text is sent again", strings.Contains(later.JSON.Raw, "secret"), false)
		}
	}
}

func TestPicturesAreCountedAndNamed(t *testing.T) {
	request := showing("hi")
	equal(t, "tokens", request.EstimatedTokens()-asking("hi").EstimatedTokens(), 1000)
	flat, _ := json.Marshal(request.Messages[0].Flat())
	equal(t, "as stored", string(flat), `{"role":"user","content":"hi","images":[{"name":"board.png","sha256":"abc"}]}`)
}
