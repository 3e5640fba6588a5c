package skill

// The key `rules`: scripts that read what the input's structure states, and hold the model's answer against it.

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// HintsVariable holds what the rules have for the model.
const HintsVariable = "hints"

var (
	missingRule = diag.Define(diag.Error, "skill.missing-rule", "the skill needs the script {name}, which does not exist", "技能需要脚本 {name}，但它不存在").
			WithFix("Name a script in the tools folder, without its extension.", "请填写 tools 文件夹中脚本的名字，不带扩展名。")
	rulesNeedSources = diag.Define(diag.Error, "skill.rules-need-sources", "rules work only on an answer whose items have a source", "rules 只适用于各项带来源的回答").
				WithFix(`Add an output section with a list whose items have a property with "grounded": "source".`, `请添加 output 区块，并让列表各项含有一个 "grounded": "source" 属性。`)
)

// Rules has a Read, and may have a Review. Each holds the scripts that it requires, and Names lists them all.
type Rules struct {
	Read, Review *Script
	Names        []string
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

// rule is a script with those that it requires after it, so that its own lines keep their numbers.
func (l *loader) rule(e entry) *Script {
	if e.Node == nil {
		return nil
	}
	var main *Script
	var modules strings.Builder
	for at, names := 0, []string{l.text(e)}; at < min(len(names), maxTools); at++ {
		script := l.ruleScript(names[at], l.offset(e.Node))
		switch {
		case script == nil:
			return nil
		case at == 0:
			main = script
		default:
			fmt.Fprintf(&modules, "%q(module, exports) {%s\n},", "./"+names[at], script.Source)
		}
		for _, found := range required().FindAllStringSubmatch(script.Source, -1) {
			if !slices.Contains(names, found[1]) {
				names = append(names, found[1])
			}
		}
	}
	if modules.Len() > 0 {
		main.Source += fmt.Sprintf(requireFunction, modules.String())
	}
	return main
}

var required = textutil.Pattern(`require\(["']\./([\w-]+)(?:\.js)?["']\)`)

const requireFunction = `
;function require(name) {
  name = name.replace(/\.js$/, "");
  const loaded = (require.loaded ??= {}), load = {%s}[name];
  if (!load) throw new Error("cannot require " + name);
  if (!loaded[name]) load((loaded[name] = { exports: {} }), loaded[name].exports);
  return loaded[name].exports;
}`

// ruleScript looks among the bundled scripts last, so that a user's copy of a bundled skill needs no other file.
func (l *loader) ruleScript(name string, offset int) *Script {
	script := l.findScript(name, offset)
	if script == nil {
		script = l.scriptsIn(Folder{FromBundled, "tools"}, offset)[name]
	}
	if script == nil {
		l.report(missingRule.New(name), offset)
		return nil
	}
	l.Rules.Names = append(l.Rules.Names, name)
	return l.readScript(script)
}

func (r *Rules) scripts() []*Script {
	if r == nil {
		return nil
	}
	return slices.DeleteFunc([]*Script{r.Read, r.Review}, func(s *Script) bool { return s == nil })
}
