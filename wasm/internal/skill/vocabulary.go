package skill

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

// Language lists the words of a skill file, for an editor. The loader checks files against the same lists.
func Language(knownTools []string) Vocabulary {
	return Vocabulary{Keys: keyTerms, Sections: sectionTerms, Variables: slices.Concat(runTerms, laterTerms), Filters: filterTerms, Tools: knownTools}
}

func term(name, en, zh string, values ...string) Term {
	return Term{Name: name, About: diag.Words(en, zh), Values: values}
}

func (t Term) holding(keys ...Term) Term {
	t.Keys = keys
	return t
}

func names(terms []Term) []string {
	list := make([]string, len(terms))
	for i, t := range terms {
		list[i] = t.Name
	}
	return list
}

var (
	inputTerm  = term("input", "Which text the skill reads", "技能读取哪些文字", "auto", "selection", "block", "section", "document", "none")
	insertTerm = term("insert", "Where the result goes", "结果写到哪里", "cursor", "replace", "beside", "append", "child-doc", "preview")
	scopeTerm  = term("scope", "Whether a free-form request may choose the skill", "自由提问时是否可以选用此技能", "GENERAL", "SPECIFIED")
	engineTerm = term("template", "Render a SKILL.md as Jinja, with sections", "把 SKILL.md 按 Jinja 和区块处理", "jinja")
	typeTerm   = term("type", "The kind of value", "值的类型", "string", "number", "boolean", "date", "enum")

	introductionTerms = []Term{
		term("title", "Shown instead of the name", "代替 name 显示"),
		term("about", "Shown instead of the description", "代替 description 显示"),
	}
	translatedTerms = []Term{
		term("name", "The name in Chinese", "中文名称"),
		term("description", "The description in Chinese", "中文说明"),
		term("usage", "The usage in Chinese", "中文用法"),
		term("params", "Each parameter's description in Chinese", "各参数的中文说明"),
	}
	paramTerms = []Term{
		typeTerm,
		term("default", "The value when none is given", "未指定时的值"),
		term("required", "Ask for a value when none is given", "未指定时要求填写", "true", "false"),
		term("options", "The values that are allowed", "可选值"),
		term("description", "Shown in the form and the hint", "显示在表单和提示中"),
	}
	exampleTerms = []Term{
		term("input", "A text such as the skill is given", "一段示例输入"),
		term("answer", "What the model should answer to it", "模型对它应有的回答"),
	}
	stepTerms = []Term{
		term("id", "Names the result: steps.ID.text and steps.ID.data", "结果的名字：steps.ID.text 和 steps.ID.data"),
		term("skill", "The skill to run", "要运行的技能"),
		term("tool", "The tool to call", "要调用的工具"),
		term("with", "The skill's parameters or the tool's arguments", "技能或工具的参数"),
		term("input", "The skill's input, instead of the run's", "该技能的输入，代替本次运行的输入"),
		term("if", "Run the step only when this holds", "条件成立时才运行"),
	}
)

var keyTerms = []Term{
	term("name", "Shown in the picker", "显示在技能列表中的名称"),
	term("description", "What the skill does, for the picker and for routing", "技能的用途，用于列表和自动选择"),
	term("version", "Shown in the picker", "显示在技能列表中的版本"),
	term("showcase", "Lists the skill last, among the examples", "作为示例，排在技能列表的最后", "true", "false"),
	term("introduction", "Display text, as NocoBase writes it", "NocoBase 写法的显示文字").holding(introductionTerms...),
	term("aliases", "Other commands that run the skill", "可运行此技能的其他命令"),
	term("zh", "Display text in Chinese", "中文显示文字").holding(translatedTerms...),
	term("model", "The preferred model, an alias or an endpoint's URL", "首选的模型、别名或接口地址"),
	term("temperature", "Randomness, from 0 to 2", "随机程度，0 到 2"),
	term("top_p", "Nucleus sampling, from 0 to 1", "核采样，0 到 1"),
	term("max_tokens", "The longest answer, in tokens", "回答的最大 token 数"),
	term("system", "The system message, as a template", "系统消息模板"),
	term("examples", "Inputs with their answers, sent as earlier turns", "示例输入及其回答，作为先前的对话发送").holding(exampleTerms...),
	engineTerm,
	term("params", "The skill's --flags, by name", "技能的 --参数").holding(paramTerms...),
	term("instruction", "Takes the free words as an instruction, or gives one", "把命令后的文字当作指令，或直接给出指令", "true"),
	inputTerm,
	insertTerm,
	term("dialogue", "Whether the skill asks the user questions, and writes nothing until told", "技能是否与用户对话：先提问，得到指示后才写入", "true", "false"),
	term("combine", "How to join the answers for the parts of a long note", "长文分段后如何合并各段的回答", "concat"),
	term("remember", "Values to store as attributes of the note", "保存为笔记属性的值"),
	term("save", "Saves the answer as rows, cells, cards or tags", "把回答保存为数据库的行、单元格、闪卡或标签").holding(saveTerms...),
	term("search", "Finds passages of the workspace, as sources", "在工作空间中检索片段，作为 sources").holding(searchTerms...),
	term("automation", "Suggests an automation, which only the user can turn on", "建议一个自动化，只有用户能开启").holding(suggestionTerms...),
	term("from", "Reads many notes as the input", "读取多篇笔记作为输入").holding(fromTerms...),
	term("outline", "Takes the headings of a note, for the result to follow", "读取某篇笔记的小标题，供结果沿用").holding(outlineTerms...),
	term("rules", "Scripts that read the input's marks, and check the answer against them", "读取输入中的标记并据此核对回答的脚本").holding(rulesTerms...),
	term("tools", "The tools that the model may call", "模型可以调用的工具"),
	term("allowed-tools", "The same as tools", "同 tools"),
	term("hosts", "The hosts that httpRequest may reach", "httpRequest 可以访问的主机"),
	term("max_tool_calls", "The most tool calls in one run", "一次运行最多调用工具的次数"),
	term("tool_timeout", "The seconds that one tool call may take", "单次工具调用的最长秒数"),
	term("trigger", "When a free-form request should choose the skill", "什么样的提问应选用此技能"),
	scopeTerm,
	term("prerequisites", "What the skill needs: prose, skill:ID or tool:NAME", "前提条件：文字、skill:ID 或 tool:NAME"),
	term("dependencies", "The same as prerequisites", "同 prerequisites"),
	term("steps", "A fixed workflow of skills and tools", "由技能和工具组成的固定工作流").holding(stepTerms...),
}

var sectionTerms = []Term{
	term("usage", "Help for the user", "给用户看的用法"),
	term("prompt", "What the model is asked, as Jinja", "发给模型的提示词（Jinja）"),
	term("tools", "Function schemas, as JSON", "工具的函数声明（JSON）"),
	term("output", "The schema of a JSON answer", "JSON 回答的 schema"),
	term("template", "Turns the answer into Markdown, as Jinja", "把回答排成 Markdown 的模板（Jinja）"),
}

// runTerms are the variables of every template.
var runTerms = []Term{
	term("selection", "The input, as Markdown", "输入内容（Markdown）"),
	term("input", "The same as selection", "同 selection"),
	term("inputLanguage", "Chinese, Japanese, Korean or English, by the input's script", "输入内容的语言：Chinese、Japanese、Korean 或 English"),
	term("blockContent", "The block at the cursor", "光标所在的块"),
	term("textBefore", "With nothing selected: the text up to the cursor, cut to fit", "未选中内容时：光标之前的文字（过长会截短）"),
	term("textAfter", "With nothing selected: the text after the cursor, cut to fit", "未选中内容时：光标之后的文字（过长会截短）"),
	term("document", "The whole note", "整篇笔记"),
	term("title", "The note's title", "笔记标题"),
	term("filePath", "The note's path", "笔记路径"),
	term("blockId", "The id of the block at the cursor", "光标所在块的 ID"),
	term("docId", "The note's id", "笔记的 ID"),
	term("notebookId", "The notebook's id", "笔记本的 ID"),
	term("tags", "The note's tags", "笔记的标签"),
	term("workspaceTags", "Up to 40 tags of the workspace, those that bear on the input first", "工作空间中的标签（最多 40 个），与输入相关的在前"),
	term("backlinks", "What refers to the note", "笔记的反向链接"),
	term(GatheredVariable, "With many notes: the days from and to, and the notes, each with id, title and date", "读取多篇笔记时：起止日期 from 和 to，以及 notes（含 id、title 和 date）"),
	term("today", "The date, as YYYY-MM-DD", "今天的日期（YYYY-MM-DD）"),
	term(BaseDate, "The day that the input's dates count from", "输入内容中的日期从哪天算起"),
	term("now", "The date and time", "当前日期和时间"),
	term("params", "Every parameter, by name", "按名称读取参数"),
	term("arguments", "The typed words that belong to no flag", "命令中不属于任何参数的文字"),
	term("attrs", "The note's attributes", "笔记的属性"),
}

// laterTerms are the variables that only some templates have.
var laterTerms = []Term{
	term("steps", "In a workflow: each step's text and data", "工作流中各步骤的 text 和 data"),
	term(SourcesVariable, "With search: the numbered passages, each with number, title, date and text", "有 search 时：带编号的片段，含 number、title、date 和 text"),
	term("text", "In template and remember: the answer", "template 和 remember 中：回答的文字"),
	term("data", "In template and remember: the JSON answer", "template 和 remember 中：JSON 回答"),
	term("toolCalls", "In template and remember: the model's calls, each with name, arguments, ok and data", "template 和 remember 中：模型的各次工具调用，含 name、arguments、ok 和 data"),
	term(RowVariable, "With save.fill: the row's cells, by column", "有 save.fill 时：这一行的各单元格，按列名读取"),
	term(CellVariable, "With save.fill: the cell's column, type, options and description", "有 save.fill 时：待填单元格的 column、type、options 和 description"),
	term(ItemVariable, "In a column of save.rows: one entry of the list", "save.rows 的各列中：列表里的一项"),
	term(RowsVariable, "In template, with save.rows: each row's values, by column", "有 save.rows 时，template 中：各行的值，按列名读取"),
	term(OpenRowsVariable, "With save.rows: the database's open rows that bear on the input", "有 save.rows 时：数据库中与输入相关的未结束的行"),
	term(OutlineVariable, "With outline: the sections, each with heading, line, kind, marker, level and parent", "有 outline 时：各小节，含 heading、line、kind、marker、level 和 parent"),
	term(OtherHeadingsVariable, "With outline: the headings that are of no kind", "有 outline 时：不属于任何一类的小标题"),
	term(HintsVariable, "With rules: what their script has for the model", "有 rules 时：脚本提供给模型的提示"),
	term("parts", "In combine: the answer for each part", "combine 中：各段的回答"),
}

var filterTerms = []Term{
	term("date", "A date phrase as YYYY-MM-DD", "把日期短语转成 YYYY-MM-DD", "base"),
	term("date_add", "Moves a date", "日期加减", "days", "weeks", "months", "years"),
	term("date_format", "Writes a date by a pattern", "按格式显示日期", "format"),
	term("truncate", "Shortens text", "截短文字", "length", "killwords", "end", "leeway"),
	term("wordcount", "Counts words and Chinese characters", "统计单词和汉字的个数"),
	term("ref", "An id or a search result as a block reference", "把 ID 或搜索结果转成块引用", "title"),
	term("default", "A fallback for what is not defined", "未定义时的备用值"),
	term("first", "The first item", "第一项"),
	term("last", "The last item", "最后一项"),
	term("length", "The number of items or characters", "项数或字数"),
	term("join", "Joins items into text", "把各项连成文字"),
	term("split", "Cuts text into items", "把文字拆成多项"),
	term("replace", "Replaces text", "替换文字"),
	term("trim", "Removes the space around text", "去掉首尾空白"),
	term("indent", "Indents each line after the first", "缩进第一行之后的各行"),
	term("lower", "In lower case", "转小写"),
	term("upper", "In upper case", "转大写"),
	term("int", "As a whole number", "转成整数"),
	term("round", "Rounds a number", "四舍五入"),
	term("sum", "Adds numbers up", "求和"),
	term("sort", "Sorts items", "排序", "attribute", "reverse"),
	term("unique", "Drops repeated items", "去重"),
	term("map", "One attribute of each item", "取每一项的某个属性", "attribute"),
	term("selectattr", "Keeps the items whose attribute passes a test", "按属性筛选"),
	term("rejectattr", "Drops the items whose attribute passes a test", "按属性排除"),
	term("groupby", "Groups items by an attribute", "按属性分组"),
	term("items", "A map's keys and values", "映射的键和值"),
	term("list", "As a list", "转成列表"),
	term("tojson", "As JSON", "转成 JSON"),
}

var (
	keyNames, sectionNames = names(keyTerms), names(sectionTerms)
	inputVariables         = []string{"selection", "input", "blockContent", "document"}
	// resultVariables exist once the model has answered, beside the properties of a JSON answer.
	resultVariables = []string{"text", "data", "toolCalls"}
)

// Variables lists what this skill's prompt may print: the common variables, its parameters and what it remembers.
func (s *Skill) Variables() []string {
	variables := names(runTerms)
	for _, param := range s.Params {
		variables = append(variables, variableName(param.Name))
	}
	for _, remembered := range s.Remember {
		variables = append(variables, remembered.Name)
	}
	if len(s.Steps) > 0 {
		variables = append(variables, "steps")
	}
	if s.Search != nil {
		variables = append(variables, SourcesVariable)
	}
	if s.Outline != nil {
		variables = append(variables, OutlineVariable, OtherHeadingsVariable)
	}
	if s.Rules != nil {
		variables = append(variables, HintsVariable)
	}
	if s.Save.Fill != nil {
		variables = append(variables, RowVariable, CellVariable)
	}
	if s.Save.Rows != nil {
		variables = append(variables, OpenRowsVariable)
	}
	return variables
}

// variableName is how a template spells a parameter: --due-date is due_date.
func variableName(param string) string { return strings.ReplaceAll(param, "-", "_") }
