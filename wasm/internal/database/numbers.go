package database

import (
	"math"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// Percent is the Format of a column that SiYuan shows as 80% where it stores 0.8.
const Percent = "percent"

var (
	grouped = textutil.Pattern(`^[-+]?\d{1,3}(?:,\d{3})+(?:\.\d+)?$`)
	decimal = textutil.Pattern(`^[-+]?(\d*)\.?(\d*)(?:[eE][-+]?\d+)?$`)
)

// Formatted is a number as SiYuan stores it, in the form of the column's cells.
func (c Column) Formatted(stored string) string {
	if c.Format != Percent {
		return stored
	}
	value, _ := strconv.ParseFloat(stored+"e2", 64) // Multiplying would make 7.000000000000001 of 0.07.
	return strconv.FormatFloat(value, 'f', -1, 64) + "%"
}

// number takes a bare 80 for 80% in a percent column. It refuses 0.8 there, which could mean either.
func (c Column) number(given string) (string, error) {
	text, wanted, sign, hasSign := strings.Map(textutil.Narrow, given), diag.Words("a number", "数字"), "", false
	if c.Format == Percent {
		wanted, sign = diag.Words("a percentage, such as 80%", "百分数，例如 80%"), "%"
		text, hasSign = strings.CutSuffix(text, sign)
	}
	if text = strings.TrimSpace(text); grouped().MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	}
	value, err := strconv.ParseFloat(text, 64)
	cell, size := strconv.FormatFloat(value, 'f', -1, 64), math.Abs(value)
	switch {
	case err != nil, !decimal().MatchString(text), sign != "" && !hasSign && size > 0 && size <= 1:
		return "", c.unsuited(given, wanted)
	// One that came as a JSON number may have lost its digits already. A percentage must also outlast the move of its point.
	case size >= 1<<53, digits(cell) != digits(text), sign != "" && len(digits(cell)) > 15:
		return "", c.unsuited(given, diag.Words("a number of at most 15 digits", "不超过 15 位的数字"))
	}
	return cell + sign, nil
}

func digits(number string) string {
	return strings.Trim(decimal().ReplaceAllString(number, "$1$2"), "0")
}
