package skill

import (
	"slices"
	"time"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/diag"
)

// BaseDate is the variable with which a skill asks for the day that its input's dates count from, and DateParam overrides it.
const (
	BaseDate  = "baseDate"
	DateParam = "date"
)

// UsesBaseDate is false of a skill that has a value of its own under that name.
func (s *Skill) UsesBaseDate() bool {
	own := slices.Contains(s.paramNames(), BaseDate) ||
		slices.ContainsFunc(s.Remember, func(r Remember) bool { return r.Name == BaseDate }) ||
		s.Output != nil && slices.Contains(s.Output.Properties(), BaseDate)
	savesDates := s.Save.Rows != nil && slices.ContainsFunc(s.Save.Rows.Columns, func(c SavedColumn) bool { return c.Kind == database.Date })
	return !own && (s.Uses(BaseDate) || savesDates)
}

func (l *loader) addDateParam() {
	if l.UsesBaseDate() && !slices.Contains(l.paramNames(), DateParam) {
		l.Params = append(l.Params, Param{Name: DateParam, Type: TypeDate, Description: diag.Words(
			`The day that "next Friday" counts from, if not the text's own date`,
			"“下周五”这类说法从哪天算起，默认是文中的日期")})
	}
}

func (s *Skill) setsBaseDate(param Param) bool { return param.Name == DateParam && s.UsesBaseDate() }

// lookingBack reads --date 9月14日 in December as this year's: a text is not written long before its own day.
func lookingBack(typed string, now time.Time) string {
	coming, ok := dates.ResolveAhead(typed, now)
	if past, exists := dates.ResolveBack(typed, now); ok && exists && coming.After(dates.AddMonths(now, 1)) {
		return past.Format(time.DateOnly)
	}
	return typed
}
