package run

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/tags"
	"siyuan-copilot/wasm/internal/textutil"
)

const workspaceTags = "workspaceTags"

var (
	taggedAlready = diag.Define(diag.Info, "run.tagged-already", "The note already has these tags: {tags}", "笔记已有这些标签：{tags}")
	tagsRespelled = diag.Define(diag.Info, "run.tags-respelled", "Spelled otherwise as tags: {changes}", "作为标签时改用了其他写法：{changes}")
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

func (j *job) speller() *tags.Speller { return tags.NewSpeller(j.longText()) }

func respellings(speller *tags.Speller) diag.List {
	if speller.Changes == nil {
		return nil
	}
	return diag.List{tagsRespelled.New(speller.Changes)}
}

// withPlainTags takes the markup off an answer's tags and spells them as they were offered, so that grounding refuses none for that.
func (j *job) withPlainTags(ctx context.Context, data json.RawMessage) (json.RawMessage, diag.List) {
	if saves, _ := j.savesTags(ctx, j.vars); !saves {
		return data, nil
	}
	list := gjson.GetBytes(data, gjson.Escape(j.skill.Save.Tags.From))
	speller := j.speller()
	plain := speller.Respell(speller.Read(textsOf(list.Value())), nil, j.offeredTags(ctx))
	if len(plain) > 0 {
		data = slices.Concat(data[:list.Index], []byte(textutil.JSON(plain)), data[list.Index+len(list.Raw):])
	}
	return data, respellings(speller)
}

// wantedTags are those of the answer and of nested skills. With any, a result needs no text.
func (j *job) wantedTags(ctx context.Context, vars map[string]any) (wanted []string, err error) {
	wanted = slices.Clone(j.nestedTags)
	if saves, err := j.savesTags(ctx, vars); !saves || err != nil {
		return wanted, err
	}
	return append(wanted, j.speller().Read(textsOf(vars[j.skill.Save.Tags.From]))...), nil
}

// saveTags sets Result.Tags to those of the wanted that the note lacks, as the workspace spells them.
func (j *job) saveTags(ctx context.Context, wanted []string, result *Result) error {
	if j.outer != nil || wanted == nil {
		result.Tags = wanted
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
	speller := j.speller()
	wanted = tags.New(nil, speller.Respell(wanted, held, used))
	j.notify(respellings(speller)...)
	result.Tags = tags.New(held, wanted)
	if had := tags.Without(wanted, result.Tags); len(had) > 0 {
		j.notify(taggedAlready.New(had))
	}
	if result.Markdown == "" {
		result.Repeated = result.Tags == nil
	}
	return err
}
