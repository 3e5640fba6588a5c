package run

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/tags"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	workspaceTags = "workspaceTags"
	// handedTag begins the names under which a nested skill hands its tags up, among what it remembers.
	handedTag = "tag:"
)

var (
	taggedAlready = diag.Define(diag.Info, "run.tagged-already", "The note already has these tags: {tags}", "笔记已有这些标签：{tags}")
	tagsEncrypted = diag.Define(diag.Error, "run.tags-encrypted", "SiYuan has no tags in an encrypted notebook.", "思源的加密笔记本不支持标签。")
)

// usedTags are all those of the workspace, the most used first.
func (j *job) usedTags(ctx context.Context) (_ []string, err error) {
	if given, ok := j.request.Input.Vars[workspaceTags]; ok || j.Tools.Kernel == nil {
		return textsOf(given), nil
	}
	if j.knownTags == nil {
		j.knownTags, err = j.Tools.Kernel.Tags(ctx)
		j.knownTags = slices.DeleteFunc(j.knownTags, func(tag string) bool { return !tags.FitsNote(tag) })
	}
	return j.knownTags, err
}

func (j *job) fetchWorkspaceTags(ctx context.Context) error {
	used, err := j.usedTags(ctx)
	document, _ := j.vars["document"].(string)
	j.vars[workspaceTags] = tags.Offer(used, j.input+"\n"+document)
	return err
}

func textsOf(value any) (texts []string) {
	switch list := value.(type) {
	case []string:
		return list
	case []any:
		for _, entry := range list {
			if text, ok := entry.(string); ok {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

func (j *job) savesTags(ctx context.Context, vars map[string]any) (bool, error) {
	saved := j.skill.Save.Tags
	if saved == nil || saved.If == nil {
		return saved != nil, nil
	}
	return saved.If.Holds(ctx, vars, j.Now)
}

// offeredTags may ground a value. A skill that saves tags only on request is taken to show them only then.
func (j *job) offeredTags(ctx context.Context) []string {
	if saves, _ := j.savesTags(ctx, j.vars); !j.skill.Uses(workspaceTags) || j.skill.Save.Tags != nil && !saves {
		return nil
	}
	return textsOf(j.vars[workspaceTags])
}

// withPlainTags takes the markup off an answer's tags and spells them as they were offered, so that grounding refuses none for that.
func (j *job) withPlainTags(ctx context.Context, data json.RawMessage) json.RawMessage {
	if saves, _ := j.savesTags(ctx, j.vars); !saves {
		return data
	}
	list, plain := gjson.GetBytes(data, gjson.Escape(j.skill.Save.Tags.From)), []string{}
	for _, keyword := range list.Array() {
		plain = append(plain, tags.Read(keyword.String())...)
	}
	if !list.IsArray() || len(plain) == 0 {
		return data
	}
	plain = tags.Respell(plain, nil, j.offeredTags(ctx))
	return slices.Concat(data[:list.Index], []byte(textutil.JSON(plain)), data[list.Index+len(list.Raw):])
}

// wantedTags are those of the answer and of nested skills. With any, a result needs no text.
func (j *job) wantedTags(ctx context.Context, vars map[string]any) (wanted []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(j.remembered)) {
		if strings.HasPrefix(name, handedTag) {
			wanted = append(wanted, j.remembered[name])
		}
	}
	if saves, err := j.savesTags(ctx, vars); !saves || err != nil {
		return wanted, err
	}
	for _, keyword := range textsOf(vars[j.skill.Save.Tags.From]) {
		wanted = append(wanted, tags.Read(keyword)...)
	}
	return wanted, nil
}

// saveTags sets Result.Tags to those of the wanted that the note lacks, as the workspace spells them.
func (j *job) saveTags(ctx context.Context, wanted []string, result *Result) error {
	maps.DeleteFunc(result.Remember, func(name, _ string) bool { return strings.HasPrefix(name, handedTag) })
	if j.outer != nil {
		for i, tag := range wanted {
			result.Remember[fmt.Sprintf("%s%s:%03d", handedTag, j.path, i)] = tag
		}
	}
	if j.outer != nil || wanted == nil {
		return nil
	}
	if j.inKernel() {
		if encrypted, err := j.Tools.Kernel.IsEncrypted(ctx, j.request.Input.DocID); err != nil {
			return err
		} else if encrypted {
			return tagsEncrypted.New()
		}
	}
	if err := j.fetch(ctx, func(name string) bool { return name == "tags" }); err != nil {
		return err
	}
	used, err := j.usedTags(ctx)
	held := tags.Without(textsOf(j.vars["tags"]), j.request.Input.Tagged)
	wanted = tags.New(nil, tags.Respell(wanted, held, used))
	result.Tags = tags.New(held, wanted)
	if had := tags.Without(wanted, result.Tags); len(had) > 0 {
		j.notify(taggedAlready.New(had))
	}
	if result.Markdown == "" {
		result.Repeated = result.Tags == nil
	}
	return err
}
