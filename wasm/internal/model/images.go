package model

// How a server's refusal of pictures is known. The wordings are in the tests, server by server.

import (
	"errors"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// RefusesImages fails a request with pictures that the model did not read. Any text that was streamed has been voided,
// so the caller may ask again without them.
var RefusesImages = diag.Define(diag.Error, "chat.refuses-images", "The model {model} did not take the pictures ({cause}).", "模型 {model} 未能接收图片（{cause}）。").
	WithFix("Choose a model that reads pictures. If this one does by now, choose Forget in the model settings.", "请选择能读图的模型；如果此模型现在已能读图，请在模型设置中点“清除”。")

var refusedBefore = diag.Words("it was found earlier to read only text", "此前已发现它只能读文字")

var (
	textOnly = textutil.Pattern(`(?:not|n't|no endpoints found that) (?:currently )?(?:support|accept)s?[^.]{0,12}(?:images?\b|image_url|vision|multi-?modal)(?: ?(?:[^a-z ]|$|input|content|message|in |for |with |or ))` +
		`|(?:images|image_url\W?|image input|vision|multi-?modal(?: input| data)?)s? (?:is |are )?(?:not|only) (?:currently )?(?:supported|enabled)` +
		`|(?:unknown variant|(?:unsupported|unknown|invalid) [^.]{0,20}type)[^.]{0,30}image_url` +
		`|not an? (?:vlm|vision|multi-?modal)|text-only|at most 0 image|required for image input|unexpected item type in content` +
		`|should be 'text'|取值范围 ?\['text'\]|不支持(?:图片|图像|多模态|视觉)(?:输入|理解|[^\p{Han}]|$)`)
	// inlineData is a picture that a server quotes in its error.
	inlineData = textutil.Pattern(`;base64,[\w+/=\\]+`)
)

// RefusedImages returns RefusesImages for a model that is remembered to take no pictures, else nil. It sends nothing.
func (t Target) RefusedImages() error {
	if t.Quirks.Images == ImagesRefused {
		return RefusesImages.New(t.Model, refusedBefore)
	}
	return nil
}

func (r Request) images() (images []*Image) {
	for _, message := range r.Messages {
		for _, part := range message.Parts {
			if part.Image != nil {
				images = append(images, part.Image)
			}
		}
	}
	return images
}

// tokens is what most models take for a picture: one for each square of 28 pixels, within the bounds that they scale to.
func (i *Image) tokens() int {
	const square, fewest, most = 28 * 28, 256, 1600
	if i.Width == 0 {
		return most
	}
	return min(max(i.Width*i.Height/square, fewest), most)
}

// saysOfImages tells a server that reads no pictures from one that failed at these.
func (k *call) saysOfImages(r *refusal) (readsNone, failedAtThese bool) {
	if k.request.images() == nil || r.is(401, 402, 429) {
		return false, false
	}
	// A name such as llama3.2-vision says nothing.
	words := *r
	if name := strings.ToLower(k.target.Model); slices.ContainsFunc(imageWords, func(word string) bool { return strings.Contains(name, word) }) {
		words.clues = strings.ReplaceAll(r.clues, name, "")
	}
	return textOnly().MatchString(words.clues), r.is(200, 500) && (words.says(imageWords...) || words.says(`(not "list")`))
}

var imageWords = []string{"image", "vision", "multimodal", "mmproj", "图片", "图像"}

// hopelessWithImages spares the retries, which a 500 would get.
func (k *call) hopelessWithImages(r *refusal) bool {
	readsNone, failedAtThese := k.saysOfImages(r)
	return readsNone || failedAtThese
}

// imageRefusal words an error that the pictures may have caused, and is else nil. Only a plain statement is remembered.
func (k *call) imageRefusal(err error) error {
	r, isRefusal := errors.AsType[*refusal](err)
	if !isRefusal || k.request.images() == nil {
		return nil
	}
	readsNone, failedAtThese := k.saysOfImages(r)
	switch overflow := r.overflow(); {
	case readsNone:
		return k.learnBlind(r.summary())
	case r.is(413):
	case overflow != nil:
		// Less text helps, unless the pictures alone leave no room.
		if overflow.Limit == 0 || overflow.Needed-k.request.textTokens()+smallestCut < overflow.Limit {
			return nil
		}
	case r.refusedField(k.target.Fields) != "" || r.wrongKey() || r.wrongRegion() || r.outOfCredit() || r.unknownModel() || r.lacksTools():
		return nil
	case !failedAtThese && !r.is(400, 415, 422):
		return nil
	}
	return RefusesImages.New(k.target.Model, r.summary())
}

func (k *call) learnBlind(cause any) error {
	k.learnImages(ImagesRefused)
	return RefusesImages.New(k.target.Model, cause)
}

func (k *call) learnImages(found ImageSupport) { k.quirks.Images, k.quirks.learned = found, true }
