package skill

import (
	"cmp"
	"slices"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/template"
)

// The variables that come with save.rows.
const (
	ItemVariable     = "item"
	RowsVariable     = "rows"
	OpenRowsVariable = "openRows"
)

// The variables that come with save.fill.
const (
	RowVariable  = "row"
	CellVariable = "cell"
)

const maxColumns = 50

// Save says what becomes of an answer besides its text.
type Save struct {
	Rows *SavedRows
	Fill *Fill
	// Cards is a condition.
	Cards *template.Template
	Tags  *SavedTags
	// templates are all of the above.
	templates []*template.Template
}

// SavedRows makes a row of each entry in the answer's list From, while To comes to a name.
type SavedRows struct {
	To      *template.Template
	From    string
	Columns []SavedColumn
}

// SavedColumn is a field and how an entry gives its value. With no Value, that is the entry's property of the same name.
type SavedColumn struct {
	database.Field
	Value, Default *template.Template
}

// Fill runs the skill once for each row of a database. Overwrite is a condition. Any of them may be nil.
type Fill struct{ Database, Column, Overwrite *template.Template }

// SavedTags adds the strings in the answer's list From to the note's tags. If is a condition, and may be nil.
type SavedTags struct {
	From string
	If   *template.Template
}

// Fields lists the columns without their templates.
func (r *SavedRows) Fields() (fields []database.Field) {
	for _, column := range r.Columns {
		fields = append(fields, column.Field)
	}
	return fields
}

var (
	missingKey = diag.Define(diag.Error, "skill.missing-key", "{parent} needs `{key}`", "{parent} 缺少 `{key}`")
	noSuchList = diag.Define(diag.Error, "skill.no-such-list", "the output section has no property {name}", "output 区块中没有 {name} 属性").
			WithFix("`from` names a list in the skill's JSON answer.", "`from` 应是技能 JSON 回答中的一个列表。")
	oneTitle       = diag.Define(diag.Error, "skill.one-title", "exactly one column must have `type: title`", "必须有且只有一列是 `type: title`")
	rowsAndFill    = diag.Define(diag.Error, "skill.rows-and-fill", "a skill either saves rows or fills a column, not both", "一个技能只能保存行或填充列，不能兼有")
	tooManyColumns = diag.Define(diag.Error, "skill.too-many-columns", "the rows pass the limit of 50 columns", "列数超过 50 的上限")
)

var (
	columnTypeTerm = term("type", "The kind of column", "列的类型",
		"title", "text", "number", "date", "select", "multi-select", "checkbox", "url", "email", "phone", "source")
	columnTerms = []Term{
		columnTypeTerm,
		term("name", "The column's names: for a new database, and to know it by in the user's", "列名及别名：用于新建数据库，也用于识别已有的列"),
		term("value", "What the text says for it, as a template of item", "该列的值：使用 item 的模板"),
		term("default", "For a new row whose value is empty", "新行没有值时使用"),
		term("options", "A select's values, each with its names", "单选或多选的可选值及其名称"),
		term("closed", "The options that end a row, such as done", "表示该行已结束的选项，例如已完成"),
		term("match", "Rows that differ here are different, as with an owner", "此列不同即视为不同的行，例如负责人", "true", "false"),
	}
	rowsTerms = []Term{
		term("to", "The database's name. Nothing is saved while it is empty", "数据库名称；为空时不保存"),
		term("from", "The list in the JSON answer", "JSON 回答中的列表"),
		term("columns", "The columns, by key", "各列").holding(columnTerms...),
	}
	fillTerms = []Term{
		term("database", "The database's name, if not the selected one", "数据库名称，默认是选中的数据库"),
		term("column", "The column's name", "列名"),
		term("overwrite", "Fill cells that have a value too, when this holds", "条件成立时，也填写已有值的单元格"),
	}
	tagsTerms = []Term{
		term("from", "The list of strings in the JSON answer", "JSON 回答中的字符串列表"),
		term("if", "Add the tags only when this holds", "条件成立时才添加标签"),
	}
	saveTerms = []Term{
		term("rows", "Adds or updates rows of a database", "在数据库中添加或更新行").holding(rowsTerms...),
		term("fill", "Runs once for each row, and fills a column", "逐行运行并填充一列").holding(fillTerms...),
		term("cards", "Queues the result's list items as flashcards, when this holds", "条件成立时，把结果的列表项加入闪卡复习", "true", "false"),
		term("tags", "Adds to the note's tags", "添加为笔记的标签").holding(tagsTerms...),
	}
)

func (l *loader) readSave(e entry) {
	parts, first := l.fields(e, names(saveTerms)...), len(l.templates)
	defer func() { l.Save.templates = slices.Clip(l.templates[first:]) }()
	l.Save.Cards = l.template(template.CompileCondition, parts["cards"])
	if rows, ok := parts["rows"]; ok {
		l.Save.Rows = l.readSavedRows(rows)
	}
	if fill, ok := parts["fill"]; ok {
		if l.Save.Rows != nil {
			l.report(rowsAndFill.New(), l.offset(fill.keyNode))
		}
		fields := l.fields(fill, names(fillTerms)...)
		l.Save.Fill = &Fill{
			Database: l.template(template.Compile, fields["database"]), Column: l.template(template.Compile, fields["column"]),
			Overwrite: l.template(template.CompileCondition, fields["overwrite"]),
		}
	}
	if tags, ok := parts["tags"]; ok {
		if fields := l.fields(tags, names(tagsTerms)...); l.hasKeys(tags, fields, "from") {
			l.Save.Tags = &SavedTags{From: l.listName(fields["from"]), If: l.template(template.CompileCondition, fields["if"])}
		}
	}
}

func (l *loader) hasKeys(parent entry, fields map[string]entry, keys ...string) bool {
	at := slices.IndexFunc(keys, func(key string) bool { return fields[key].Node == nil })
	if at >= 0 && parent.Kind == yaml.MappingNode {
		l.report(missingKey.New(parent.key, keys[at]), l.offset(parent.keyNode))
	}
	return at < 0
}

// listName is checked once the output section has been read.
func (l *loader) listName(e entry) string {
	name := l.text(e)
	l.lints = append(l.lints, func([]string) {
		var properties []string
		if l.Output != nil {
			properties = l.Output.Properties()
		}
		if !slices.Contains(properties, name) {
			Suggest(l.report(noSuchList.New(name), l.offset(e.Node)), name, properties)
		}
	})
	return name
}

func (l *loader) readSavedRows(e entry) *SavedRows {
	fields := l.fields(e, names(rowsTerms)...)
	if !l.hasKeys(e, fields, "to", "from", "columns") {
		return nil
	}
	rows := &SavedRows{To: l.template(template.Compile, fields["to"]), From: l.listName(fields["from"])}
	columns, titles := l.entries(fields["columns"]), 0
	if len(columns) > maxColumns {
		l.report(tooManyColumns.New(), l.offset(fields["columns"].keyNode))
		return nil
	}
	for _, declared := range columns {
		if column := l.readColumn(declared); column.Kind == database.Title {
			rows.Columns, titles = slices.Insert(rows.Columns, 0, column), titles+1
		} else {
			rows.Columns = append(rows.Columns, column)
		}
	}
	if titles != 1 {
		l.report(oneTitle.New(), l.offset(fields["columns"].keyNode))
	}
	return rows
}

func (l *loader) readColumn(e entry) SavedColumn {
	fields := map[string]entry{"type": {"type", e.keyNode, e.Node}} // `due: date`
	if e.Kind != yaml.ScalarNode || e.isEmpty() {
		fields = l.fields(e, names(columnTerms)...)
	}
	kind := string(database.Text)
	if typed, ok := fields["type"]; ok {
		kind = l.choice(typed, columnTypeTerm, kind)
	} else if _, ok := fields["options"]; ok {
		kind = string(database.Select)
	}
	if kind == "source" {
		return SavedColumn{Field: database.SourceField(e.key, l.namesOr(e.key, fields["name"]))}
	}
	seen := append([]string{ItemVariable}, resultVariables...)
	return SavedColumn{
		Field: database.Field{
			Key: e.key, Kind: database.Kind(kind), Names: l.namesOr(e.key, fields["name"]),
			Choices: l.readChoices(fields["options"], fields["closed"]), Identifies: l.boolean(fields["match"]),
		},
		Value: l.template(template.Compile, fields["value"], seen...), Default: l.template(template.Compile, fields["default"], seen...),
	}
}

// namesOr has the key last, so that it is shown only where there is no other name.
func (l *loader) namesOr(key string, e entry) (found []string) {
	l.eachName(e, func(name string, _ int) { found = append(found, name) })
	return append(found, key)
}

// readChoices takes a list of values, or a map from each value to its names.
func (l *loader) readChoices(options, closed entry) (choices []database.Choice) {
	var keys []string
	add := func(key string, named entry) {
		choices, keys = append(choices, database.Choice{Key: key, Names: l.namesOr(key, named)}), append(keys, key)
	}
	if cmp.Or(options.Node, &yaml.Node{}).Kind == yaml.MappingNode {
		for _, option := range l.entries(options) {
			add(option.key, option)
		}
	} else {
		l.eachName(options, func(key string, _ int) { add(key, entry{}) })
	}
	l.eachName(closed, func(key string, _ int) {
		if at := slices.Index(keys, key); at >= 0 {
			choices[at].Closes = true
		} else {
			Suggest(l.refuse(closed, wantOneOf(keys)), key, keys)
		}
	})
	return choices
}
