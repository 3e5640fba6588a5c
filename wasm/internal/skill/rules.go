package skill

// The key `rules`: scripts that read what the input's structure states, and hold the model's answer against it.

import (
	"slices"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/script"
)

// HintsVariable holds what the rules have for the model.
const HintsVariable = "hints"

var (
	missingRule = diag.Define(diag.Error, "skill.missing-rule", "the skill needs the script {name}, which does not exist", "技能需要脚本 {name}，但它不存在").
			WithFix("Name a script in the tools folder, without its extension.", "请填写 tools 文件夹中脚本的名字，不带扩展名。")
	rulesNeedSources = diag.Define(diag.Error, "skill.rules-need-sources", "rules work only on an answer whose items have a source", "rules 只适用于各项带来源的回答").
				WithFix(`Add an output section with a list whose items have a property with "grounded": "source".`, `请添加 output 区块，并让列表各项含有一个 "grounded": "source" 属性。`)
)

// Rules has a Read, and may have a Review. Names lists them and the scripts that they require.
type Rules struct {
	Read, Review *Rule
	Names        []string
}

// Rule is a script with those that it requires, directly or not.
type Rule struct {
	Script
	Modules []script.Module
}

var rulesTerms = []Term{
	term("read", "The script that reads the input's marks", "读取输入中各种标记的脚本"),
	term("review", "The script that holds the model's answer against them", "用这些标记核对模型回答的脚本"),
}

func (l *loader) readRules(e entry) {
	if !namesRuleScript(e.Node) {
		return // another program's key
	}
	fields := l.fields(e, names(rulesTerms)...)
	if _, given := fields["read"]; !given {
		l.report(missingRule.New("rules.read"), l.offset(e.Node))
	}
	l.Rules = &Rules{}
	l.Rules.Read, l.Rules.Review = l.rule(fields["read"]), l.rule(fields["review"])
	l.lints = append(l.lints, func([]string) {
		if !l.Output.Cites() {
			l.report(rulesNeedSources.New(), l.offset(e.Node))
		}
	})
}

func namesRuleScript(rules *yaml.Node) bool {
	for at := 0; rules.Kind == yaml.MappingNode && at < len(rules.Content); at += 2 {
		if slices.Contains(names(rulesTerms), rules.Content[at].Value) {
			return true
		}
	}
	return false
}

func (l *loader) rule(e entry) *Rule {
	if e.Node == nil {
		return nil
	}
	rule := &Rule{}
	for at, names := 0, []string{l.text(e)}; at < min(len(names), maxTools); at++ {
		found := l.ruleScript(names[at], l.offset(e.Node))
		switch {
		case found == nil:
			return nil
		case at == 0:
			rule.Script = *found
		default:
			rule.Modules = append(rule.Modules, script.Module{Name: names[at], Source: found.Source})
		}
		for _, name := range script.Required(found.Source) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return rule
}

// ruleScript looks among the bundled scripts last, so that a user's copy of a bundled skill needs no other file.
func (l *loader) ruleScript(name string, offset int) *Script {
	file := l.findScript(name, offset)
	if file == nil {
		file = l.scriptsIn(Folder{FromBundled, "tools"}, offset)[name]
	}
	if file == nil {
		l.report(missingRule.New(name), offset)
		return nil
	}
	l.Rules.Names = append(l.Rules.Names, name)
	return l.readScript(file)
}

// sources has the text of every script that the rules run.
func (r *Rules) sources() (sources []string) {
	if r == nil {
		return nil
	}
	for _, rule := range []*Rule{r.Read, r.Review} {
		if rule == nil {
			continue
		}
		sources = append(sources, rule.Source)
		for _, module := range rule.Modules {
			sources = append(sources, module.Source)
		}
	}
	return sources
}
