package model

import (
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

// RefusesImages fails a request with pictures that the model did not read. Nothing of an answer was shown,
// so the caller may ask again without them.
var RefusesImages = diag.Define(diag.Error, "chat.refuses-images", "The model {model} did not take the pictures ({cause}).", "模型 {model} 未能接收图片（{cause}）。").
	WithFix("Choose a model that reads pictures. If this one does by now, run its check in the model settings.", "请选择能读图的模型；如果此模型现在已能读图，请在模型设置中对它运行检查。")

var refusedBefore = diag.Words("it refused pictures before", "它此前拒绝过图片")

// imageParts is the name of pictures in Quirks.Dropped.
const imageParts = "image_url"

// RefusedImages returns RefusesImages for a model that is remembered to take no pictures, else nil. It sends nothing.
func (t Target) RefusedImages() error {
	if slices.Contains(t.Quirks.Dropped, imageParts) {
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

// aboutImages recognises a server's word that the model takes no pictures.
func (r *refusal) aboutImages() bool {
	return r.says("image", "vision", "multimodal", "multi-modal", "mmproj", "vlm", "图片", "图像")
}
