package model

// Some servers leave out the pictures for a model that reads only text, and answer as if nothing were amiss.

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	listedAsText = diag.Words("Ollama lists it without the capability \"vision\"", "Ollama 显示它不具备 vision 能力")
	leftOut      = diag.Words("the server counted no tokens for them, and the model could not see a test picture", "服务端没有为图片计入 token，模型也看不到测试图片")
)

// yellowPNG is 64 pixels square. A model that guesses says blue, red or black.
const yellowPNG = "iVBORw0KGgoAAAANSUhEUgAAAEAAAABAAQMAAACQp+OdAAAAA1BMVEX//wCKxvRFAAAAD0lEQVR42mNgGAWjgHwAAAJAAAHgTR1EAAAAAElFTkSuQmCC"

// beforeImages refuses pictures for a model that is known not to read them.
func (k *call) beforeImages(ctx context.Context) error {
	if k.request.images() == nil {
		return nil
	}
	if k.quirks.Images == "" && k.target.onOllamaPort() {
		return k.askOllama(ctx)
	}
	return k.target.RefusedImages()
}

// askOllama learns nothing from an old version, or from a gateway in front of it.
func (k *call) askOllama(ctx context.Context) error {
	shown, _ := k.client.query(ctx, k.target.Endpoint, "/../api/show", []byte(textutil.JSON(object{"model": k.target.Model})))
	switch can := shown.Get("capabilities").Array(); {
	case slices.ContainsFunc(can, func(c gjson.Result) bool { return c.Str == "vision" }):
		k.learnImages(ImagesRead)
	case len(can) > 0:
		return k.learnBlind(listedAsText)
	}
	return nil
}

// afterImages refuses an answer whose count of tokens has no room for its pictures. The count alone proves nothing,
// since some servers that do read pictures count only the text.
func (k *call) afterImages(ctx context.Context, count promptCount) error {
	const templateTokens = 128
	if k.request.images() == nil || k.quirks.Images != "" {
		return nil
	}
	if count.ollama && !k.target.onOllamaPort() {
		if err := k.askOllama(ctx); err != nil || k.quirks.Images != "" {
			return err
		}
	}
	// A count below what the text must take is no count of the prompt.
	if count.read == 0 || count.read+count.cached < fewestTokens(k.request.Messages) || count.read >= k.request.textTokens()+templateTokens {
		return nil
	}
	return k.testSight(ctx, count)
}

// testSight leaves the question open unless it gets a plain answer, from a server whose count follows the prompt.
func (k *call) testSight(ctx context.Context, count promptCount) error {
	const roomToReason = 1024
	data, _ := base64.StdEncoding.DecodeString(yellowPNG)
	target := k.target
	target.Quirks = k.quirks.Quirks
	target.Quirks.Images = ImagesRead
	reply, err := k.client.Stream(ctx, target, Request{MaxTokens: new(roomToReason), Messages: []Message{{Role: "user", Parts: []Part{
		{Image: &Image{MediaType: "image/png", Data: data}}, {Text: "What colour is this picture? Answer in one English word."},
	}}}}, nil)
	switch said := strings.ToLower(reply.Message.Text()); {
	case strings.Contains(said, "yellow") || strings.Contains(said, "黄"):
		k.learnImages(ImagesRead)
	case err == nil && reply.Usage.PromptTokens != count.read:
		return k.learnBlind(leftOut)
	}
	return nil
}
