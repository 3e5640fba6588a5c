package siyuan

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

const maxRows = 1000

var (
	errSQLKind = diag.Define(diag.Error, "siyuan.sql-kind",
		"A statement must start with SELECT, WITH, INSERT, UPDATE, DELETE or REPLACE.", "语句必须以 SELECT、WITH、INSERT、UPDATE、DELETE 或 REPLACE 开头。")
	errSQLSeveral = diag.Define(diag.Error, "siyuan.sql-several",
		"Send one SQL statement at a time.", "每次只能执行一条 SQL 语句。")
	errSQLLost = diag.Define(diag.Error, "siyuan.sql-lost",
		"SiYuan could not run the query, and gave no reason.", "思源未能执行该查询，也没有给出原因。").
		WithFix("Write it another way.", "请换一种写法。")
	warnMoreRows = diag.Define(diag.Warning, "siyuan.more-rows",
		"There are more rows than the {count} given. Use LIMIT and OFFSET for the rest.", "结果不止给出的 {count} 行。请用 LIMIT 和 OFFSET 读取其余部分。")
	warnIndexOnly = diag.Define(diag.Warning, "siyuan.index-only",
		"SQL changes only SiYuan's search index, not the notes.", "SQL 只会修改思源的搜索索引，不会修改文档。")

	indexUntilRebuilt = diag.Text{
		En: "This changes SiYuan's search index, not the notes. Only rebuilding the index takes it back.",
		Zh: "此操作修改的是思源的搜索索引而非文档，只有重建索引才能还原。",
	}
)

// statement is SQL without comments or a final semicolon, so that more can be put around it.
type statement struct {
	text string
	// keywords are its unquoted words, in upper case.
	keywords []string
}

func parseStatement(sql string) (statement, error) {
	var text, bare strings.Builder
	for sql != "" {
		token, quoted, comment := nextSQLToken(sql)
		sql = sql[len(token):]
		switch {
		case comment:
			text.WriteByte(' ')
			bare.WriteByte(' ')
		case quoted:
			text.WriteString(token)
			bare.WriteString(" ? ")
		default:
			text.WriteString(token)
			bare.WriteString(token)
		}
	}
	const ending = "; \t\r\n"
	if strings.Contains(strings.TrimRight(bare.String(), ending), ";") {
		return statement{}, errSQLSeveral.New()
	}
	keywords := strings.FieldsFunc(strings.ToUpper(bare.String()), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	// The rest include ATTACH and VACUUM INTO, which reach other files.
	if len(keywords) == 0 || !slices.Contains([]string{"SELECT", "WITH", "INSERT", "UPDATE", "DELETE", "REPLACE"}, keywords[0]) {
		return statement{}, errSQLKind.New()
	}
	return statement{strings.Trim(text.String(), ending), keywords}, nil
}

// nextSQLToken returns a quoted stretch, a comment, or one byte.
func nextSQLToken(sql string) (token string, quoted, comment bool) {
	for _, pair := range [...][2]string{{"--", "\n"}, {"/*", "*/"}, {"'", "'"}, {`"`, `"`}, {"`", "`"}, {"[", "]"}} {
		if rest, opens := strings.CutPrefix(sql, pair[0]); opens {
			_, rest, _ = strings.Cut(rest, pair[1])
			comment = len(pair[0]) == 2
			return sql[:len(sql)-len(rest)], !comment, comment
		}
	}
	return sql[:1], false, false
}

// onlyQueries just chooses the mode: it is the kernel's readonly mode that keeps a query from writing.
// A statement that is refused counts as a query, so that nobody is asked to confirm it.
func onlyQueries(args Args) bool {
	parsed, _ := parseStatement(args.Text("sql"))
	// REPLACE is also a function; the statement always has INTO.
	return !slices.ContainsFunc(parsed.keywords, func(word string) bool { return word == "INTO" || word == "UPDATE" || word == "DELETE" })
}

// rows is nil, with no error, when the kernel gives no data.
func (c *Client) rows(ctx context.Context, sql, mode string) ([]json.RawMessage, error) {
	rows, err := get[[]json.RawMessage](ctx, c, "query/sql", object{"stmt": sql, "mode": mode})
	if errNoData.Matches(err) {
		return nil, nil
	}
	return rows, err
}

func readSQL(ctx context.Context, r *Request) (Result, error) {
	query, err := parseStatement(r.Args.Text("sql"))
	if err != nil {
		return Result{}, err
	}
	// The outer limit lifts the kernel's silent one of 64, and leaves the query's own in force.
	rows, err := r.rows(ctx, fmt.Sprintf("SELECT * FROM (%s) LIMIT %d", query.text, maxRows+1), "readonly")
	if err == nil && rows == nil {
		rows, err = []json.RawMessage{}, r.requireNoRows(ctx, query)
	}
	var warnings diag.List
	if len(rows) > maxRows {
		rows, warnings = rows[:maxRows], diag.List{warnMoreRows.New(maxRows)}
	}
	return Result{Summary: fmt.Sprintf("Rows: %d", len(rows)), Data: rows, Warnings: warnings}, err
}

// requireNoRows tells an empty result from a failure: the kernel can answer both with no data.
func (c *Client) requireNoRows(ctx context.Context, query statement) error {
	rows, err := c.rows(ctx, "SELECT count(*) AS n FROM ("+query.text+")", "readonly")
	if err == nil && textutil.JSON(rows) != `[{"n":0}]` {
		return errSQLLost.New()
	}
	return err
}

func planSQL(_ context.Context, r *Request) (*Change, error) {
	write, err := parseStatement(r.Args.Text("sql"))
	if err != nil {
		return nil, err
	}
	sql := write.text
	// The kernel never runs a statement that gives no columns.
	if !slices.Contains(write.keywords, "RETURNING") {
		sql += " RETURNING rowid"
	}
	return &Change{
		Summary: Words("Run SQL that changes SiYuan's index", "执行会修改思源索引的 SQL"), After: write.text,
		Irreversible: &indexUntilRebuilt, AlwaysAsk: true, warnings: diag.List{warnIndexOnly.New()},
		apply: func(ctx context.Context) (Result, error) {
			rows, err := r.rows(ctx, sql, "")
			return Result{Data: object{"changed": len(rows) > 0}}, err
		},
	}, nil
}
