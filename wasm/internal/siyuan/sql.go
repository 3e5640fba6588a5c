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

// OnlyQueries just chooses the mode: it is the kernel's readonly mode that keeps a query from writing.
// A statement that is refused counts as a query, so that nobody is asked to confirm it.
func OnlyQueries(sql string) bool {
	parsed, _ := parseStatement(sql)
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

// Query runs one statement in the kernel's readonly mode.
func (c *Client) Query(ctx context.Context, sql string) ([]json.RawMessage, diag.List, error) {
	query, err := parseStatement(sql)
	if err != nil {
		return nil, nil, err
	}
	// The outer limit lifts the kernel's silent one of 64, and leaves the query's own in force.
	rows, err := c.rows(ctx, fmt.Sprintf("SELECT * FROM (%s) LIMIT %d", query.text, maxRows+1), "readonly")
	if err == nil && rows == nil {
		rows, err = []json.RawMessage{}, c.requireNoRows(ctx, query)
	}
	var warnings diag.List
	if len(rows) > maxRows {
		rows, warnings = rows[:maxRows], diag.List{warnMoreRows.New(maxRows)}
	}
	return rows, warnings, err
}

// requireNoRows tells an empty result from a failure: the kernel can answer both with no data.
func (c *Client) requireNoRows(ctx context.Context, query statement) error {
	rows, err := c.rows(ctx, "SELECT count(*) AS n FROM ("+query.text+")", "readonly")
	if err == nil && textutil.JSON(rows) != `[{"n":0}]` {
		return errSQLLost.New()
	}
	return err
}

// Statement is SQL as Execute would run it: one statement, with no comments.
func Statement(sql string) (string, error) {
	parsed, err := parseStatement(sql)
	return parsed.text, err
}

// Execute runs a statement that writes to the index, and reports whether it met a row.
func (c *Client) Execute(ctx context.Context, sql string) (changed bool, err error) {
	write, err := parseStatement(sql)
	if err != nil {
		return false, err
	}
	// The kernel never runs a statement that gives no columns.
	if !slices.Contains(write.keywords, "RETURNING") {
		write.text += " RETURNING rowid"
	}
	rows, err := c.rows(ctx, write.text, "")
	return len(rows) > 0, err
}
