package dates_test

import (
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/dates"
)

func TestAPeriodIsAStretchOfThePast(t *testing.T) {
	now := time.Date(2026, 12, 16, 9, 0, 0, 0, time.FixedZone("", 8*3600)) // a Wednesday
	written := func(day time.Time) string {
		if day.IsZero() {
			return ""
		}
		return day.Format(time.DateOnly)
	}
	for want, phrases := range map[string][]string{
		"2026-11-01 2026-11-30": {"上个月", "上月", "last month", "2026-11", "2026/11", "2026年11月", "十一月", "November", "in Nov 2026"},
		"2026-12-01 2026-12-31": {"本月", "这个月", "12月", "December", "this month"},
		"2026-12-07 2026-12-13": {"上周", "上个星期", "Last week"},
		"2026-01-01 2026-12-31": {"今年", "2026", "this year"},
		"2025-01-01 2025-12-31": {"去年", "2025年"},
		"2026-07-01 2026-09-30": {"Q3", "上季度", "第三季度", "7月到9月", "2026-07..2026-09", "from July to September", "2026-07-01~2026-09-30", "2026年7月至9月"},
		"2025-11-01 2026-01-31": {"11月到1月"},
		"2026-12-15 2026-12-15": {"昨天", "yesterday", "2026-12-15", "周二"},
		"2026-12-11 2026-12-11": {"周五", "上周五"},
		"2026-11-16 2026-12-16": {"最近30天", "近一个月", "last 30 days", "the past month", "一个月内"},
		"2026-03-01 ":           {"since March", "3月以来", "从2026-03-01起", "after February"},
		" 2026-10-31":           {"before November", "11月之前", "until October", "截至10月"},
		"":                      {"", "最近", "soon", "2026-13", "2026-09..2026-07", "last week what", "上个月支付"},
	} {
		for _, phrase := range phrases {
			got := ""
			if from, to, ok := dates.Period(phrase, now); ok {
				got = written(from) + " " + written(to)
			}
			if got != want {
				t.Errorf("%s: got %q, want %q", phrase, got, want)
			}
		}
	}
}
