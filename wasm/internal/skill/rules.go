package skill

// The key `rules`: scripts that read what the input's structure states, and hold the model's answer against it.

import (
	"slices"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/diag"
)

// HintsVariable holds what the rules have for the model.
const HintsVariable = "hints"

var (
	missingRule = diag.Define(diag.Error, "skill.missing-rule", "the skill needs the script {name}, which does not exist", "技能需要脚本 {name}，但它不存在").
			WithFix("Name a script in the tools folder, without its extension.", "请填写 tools 文件夹中脚本的名字，不带扩展名。")
	rulesNeedSources = diag.Define(diag.Error, "skill.rules-need-sources", "rules work only on an answer whose items have a source", "rules 只适用于各项带来源的回答").
				WithFix(`Add an output section with a list whose items have a property with "grounded": "source".`, `请添加 output 区块，并让列表各项含有一个 "grounded": "source" 属性。`)
)

// Rules has a Read, and may have a Review.
type Rules struct{ Read, Review *Script }

var rulesTerms = []Term{
	term("read", "The script that reads the input's marks", "读取输入中各种标记的脚本"),
	term("review", "The script that holds the model's answer against them", "用这些标记核对模型回答的脚本"),
}

func (l *loader) readRules(e entry) {
	if e.Kind != yaml.MappingNode || !slices.ContainsFunc(e.Content, func(key *yaml.Node) bool { return slices.Contains(names(rulesTerms), key.Value) }) {
		return // another program's key
	}
	fields := l.fields(e, names(rulesTerms)...)
	if _, given := fields["read"]; !given {
		l.report(missingRule.New("rules.read"), l.offset(e.Node))
	}
	l.Rules = &Rules{l.rule(fields["read"]), l.rule(fields["review"])}
	l.lints = append(l.lints, func([]string) {
		if !l.Output.Cites() {
			l.report(rulesNeedSources.New(), l.offset(e.Node))
		}
	})
}

// rule looks among the bundled scripts last, so that a user's copy of a bundled skill needs no other file.
func (l *loader) rule(e entry) *Script {
	if e.Node == nil {
		return nil
	}
	name, offset := l.text(e), l.offset(e.Node)
	script := l.findScript(name, offset)
	if script == nil {
		script = l.scriptsIn(Folder{FromBundled, "tools"}, offset)[name]
	}
	if script == nil {
		l.report(missingRule.New(name), offset)
		return nil
	}
	return l.readScript(script)
}

// Scripts lists those that the rules have.
func (r *Rules) Scripts() []*Script {
	if r == nil {
		return nil
	}
	return slices.DeleteFunc([]*Script{r.Read, r.Review}, func(s *Script) bool { return s == nil })
}
