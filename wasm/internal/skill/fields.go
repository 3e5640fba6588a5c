package skill

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/template"
	"siyuan-copilot/wasm/internal/textutil"
)

const maxToolTimeout = 10 * time.Minute

var badRememberedName = diag.Define(diag.Error, "skill.bad-remembered-name", "{name} cannot name a note attribute", "{name} 不能用作笔记属性名").
	WithFix("Use ASCII letters, digits and underscores, as in lastMeetingDate.", "请使用英文字母、数字和下划线，例如 lastMeetingDate。")

var reservedRememberedName = diag.Define(diag.Error, "skill.reserved-remembered-name",
	"{name} would set {attribute}, which SiYuan keeps for itself", "{name} 会设置 {attribute}，这是思源自用的属性").
	WithFix("Choose another name.", "请换一个名字。")

var (
	needEntry      = textutil.Pattern(`^(skill|tool)[:：]\s*/?(\S+)$`)
	identifier     = textutil.Pattern(`^[A-Za-z][A-Za-z0-9_]*$`)
	translationKey = textutil.Pattern(`^\{\{\s*t\(`)
)

// foreignKeys belong to other programs, and only look like misspellings of ours.
var foreignKeys = []string{"hooks", "mode", "inputs", "instructions", "models", "os", "type", "date", "time", "tags"}

func (l *loader) readFields(root *yaml.Node) {
	entries := l.entries(entry{Node: root, key: "frontmatter"}, keyNames...)
	// These change how the other keys are read: template goes first, and introduction overrides the name.
	order := map[string]int{"template": -1, "introduction": 1}
	sort.SliceStable(entries, func(a, b int) bool { return order[entries[a].key] < order[entries[b].key] })
	for _, e := range entries {
		switch {
		case !slices.Contains(keyNames, e.key):
			l.readForeign(e)
		case !e.isEmpty():
			l.readField(e)
		}
	}
}

func (l *loader) readField(e entry) {
	switch e.key {
	case "name":
		l.Name.En = l.text(e)
	case "description":
		l.Description.En = l.sentence(e)
	case "version":
		l.Version = l.text(e)
	case "showcase":
		l.Showcase = l.boolean(e)
	case "introduction":
		l.readIntroduction(e)
	case "aliases":
		l.eachName(e, func(name string, _ int) { l.addAlias(name) })
	case "zh":
		l.front.zh = e.Node
	case "model":
		if model := l.text(e); model != "inherit" {
			l.Model = model
		}
	case "temperature":
		l.Temperature = l.fraction(e, 2)
	case "top_p":
		l.TopP = l.fraction(e, 1)
	case "max_tokens":
		l.MaxTokens = l.count(e)
	case "system":
		l.System, l.systemSource = l.template(template.Compile, e), e.Value
	case "dialogue":
		l.Dialogue = new(l.boolean(e))
	case "examples":
		l.readExamples(e)
	case "template":
		l.verbatim = l.choice(e, engineTerm, "") == "" && l.verbatim
	case "params":
		l.readParams(e)
	case "instruction":
		l.readInstruction(e)
	case "input":
		l.Input = InputScope(l.choice(e, inputTerm, string(InputAuto)))
	case "insert":
		l.Insert = InsertMode(l.choice(e, insertTerm, string(InsertPreview)))
	case "combine":
		l.readCombine(e)
	case "remember":
		l.readRemember(e)
	case "rules":
		l.readRules(e)
	case "save":
		l.readSave(e)
	case "tools", "allowed-tools":
		l.readToolNames(e)
	case "hosts":
		l.eachName(e, l.addHost)
	case "max_tool_calls":
		l.MaxToolCalls = *cmp.Or(l.count(e), &l.MaxToolCalls)
	case "tool_timeout":
		l.readToolTimeout(e)
	case "trigger":
		l.readTriggers(e)
	case "scope":
		l.General = l.choice(e, scopeTerm, "") == "GENERAL"
	case "prerequisites", "dependencies":
		l.readPrerequisites(e)
	case "automation":
		l.readSuggestion(e)
	case "steps":
		l.beforeSearch(e, l.readSteps)
	case "from":
		l.readFrom(e)
	case "outline":
		l.readOutline(e)
	case "search":
		l.beforeSearch(e, l.readSearch)
	}
}

// readForeign keeps a key that is not ours, and honours those that other programs give a plain meaning.
func (l *loader) readForeign(e entry) {
	if l.Extra == nil {
		l.Extra = map[string]any{}
	}
	l.Extra[e.key] = l.tree(e, func(leaf entry) any { return leaf.Value })
	switch e.key {
	case "triggers":
		l.readTriggers(e)
	case "description_en", "description_zh": // translate reads them
	case "argument-hint":
		l.Usage.En = "/" + l.ID + " " + l.sentence(e)
	case "disable-model-invocation":
		l.General = l.General && e.Value != "true"
	case "metadata":
		if at := slices.IndexFunc(e.Content, func(n *yaml.Node) bool { return n.Value == "version" }); at%2 == 0 && e.Kind == yaml.MappingNode {
			l.Version = cmp.Or(l.Version, e.Content[at+1].Value)
		}
	default:
		if diag.Nearest(e.key, keyNames) != "" && (!l.verbatim || !slices.Contains(foreignKeys, e.key)) {
			Suggest(l.report(unknownKey.New(e.key), l.offset(e.keyNode)), e.key, keyNames)
		}
	}
}

func (l *loader) readIntroduction(e entry) {
	fields := l.fields(e, names(introductionTerms)...)
	override := func(target *string, text string) {
		if text != "" && !translationKey().MatchString(text) {
			*target = text
		}
	}
	override(&l.Name.En, l.text(fields["title"]))
	override(&l.Description.En, l.text(fields["about"]))
}

// translate reads the Chinese display text.
func (l *loader) translate() {
	english, _ := l.Extra["description_en"].(string)
	chinese, _ := l.Extra["description_zh"].(string)
	l.Description.En, l.Description.Zh = strings.TrimSpace(cmp.Or(english, l.Description.En, chinese)), strings.TrimSpace(cmp.Or(chinese, l.Description.En))
	if l.front.zh == nil {
		return
	}
	fields := l.fields(entry{key: "zh", Node: l.front.zh}, names(translatedTerms)...)
	l.Name.Zh, l.Description.Zh, l.Usage.Zh = l.text(fields["name"]), cmp.Or(l.text(fields["description"]), l.Description.Zh), l.text(fields["usage"])
	if params, ok := fields["params"]; ok {
		descriptions := l.fields(params, l.paramNames()...)
		for i, param := range l.Params {
			l.Params[i].Description.Zh = cmp.Or(l.text(descriptions[param.Name]), param.Description.En)
		}
	}
}

func (l *loader) readTriggers(e entry) {
	for _, item := range items(e) {
		if trigger := l.sentence(item); trigger != "" {
			l.Triggers = append(l.Triggers, trigger)
		}
	}
}

func (l *loader) readCombine(e entry) {
	if strings.EqualFold(strings.TrimSpace(e.Value), "concat") {
		l.Combine.Concat = true
		return
	}
	l.Combine.Prompt = l.template(template.Compile, e, "parts")
	if l.Combine.Prompt != nil && !l.Combine.Prompt.Uses("parts") {
		l.Combine.Prompt = nil
		Suggest(l.refuse(e, diag.Words("concat, or a prompt that uses `parts`", " concat，或用到 `parts` 的提示词")), e.Value, []string{"concat"})
	}
}

func (l *loader) readRemember(e entry) {
	for _, item := range l.entries(e) {
		if !identifier().MatchString(item.key) {
			l.report(badRememberedName.New(item.key), l.offset(item.keyNode))
		} else if attr := AttrName(item.key); markdown.ReservedAttribute(attr) {
			l.report(reservedRememberedName.New(item.key, attr), l.offset(item.keyNode))
		} else if value := l.template(template.Compile, item, resultVariables...); value != nil {
			l.Remember = append(l.Remember, Remember{Name: item.key, Attr: attr, Value: value})
		}
	}
}

func (l *loader) readToolTimeout(e entry) {
	text := strings.NewReplacer(" ", "", "秒", "s").Replace(narrow(e.Value))
	if _, bare := parseNumber(text); bare {
		text += "s"
	}
	if timeout, err := time.ParseDuration(text); err == nil && timeout > 0 && timeout <= maxToolTimeout {
		l.ToolTimeout = timeout
	} else {
		l.refuse(e, diag.Words("up to 600 seconds, written as 10, 10s or 500ms", "不超过 600 秒的时长，写作 10、10s 或 500ms"))
	}
}

func (l *loader) readPrerequisites(e entry) {
	for _, item := range items(e) {
		text, offset := l.sentence(item), l.offset(item.Node)
		pieces := splitOn(text, ",，")
		if slices.ContainsFunc(pieces, func(piece string) bool { return !needEntry().MatchString(piece) }) {
			l.Prerequisites = append(l.Prerequisites, text)
			continue
		}
		for _, piece := range pieces {
			need := needEntry().FindStringSubmatch(piece)
			l.Needs = append(l.Needs, Need{Kind: need[1], Name: need[2]})
			if need[1] == "skill" {
				l.addCall(need[2], false, l.seek(need[2], offset))
			} else {
				l.declared = append(l.declared, declaredTool{Tool{Name: need[2]}, asPrerequisite, l.seek(need[2], offset)})
			}
		}
	}
}

func (l *loader) addCall(skill string, runs bool, offset int) {
	if !slices.ContainsFunc(l.Calls, func(c Call) bool { return c.Skill == skill && c.Runs == runs }) {
		at := new(diag.Diagnostic).At(l.file, offset)
		l.Calls = append(l.Calls, Call{Skill: skill, Runs: runs, Line: at.Line, Column: at.Column, SourceLine: at.SourceLine})
	}
}
