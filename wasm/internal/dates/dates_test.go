package dates

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func at(t *testing.T, moment, zone string) time.Time {
	t.Helper()
	location, err := time.LoadLocation(zone)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := time.Parse(time.RFC3339, moment)
	if err != nil {
		t.Fatal(err)
	}
	return parsed.In(location)
}

func dayOf(day time.Time, ok bool) string {
	if !ok {
		return "none"
	}
	return day.Format(time.DateOnly)
}

// expectDays takes lines of a day, or "none", and the phrases that name it.
func expectDays(t *testing.T, today, table string) {
	t.Helper()
	now := at(t, today+"T09:00:00+08:00", "Asia/Shanghai")
	for line := range strings.Lines(strings.TrimSpace(table)) {
		want, phrases, _ := strings.Cut(strings.TrimSpace(line), " ")
		for phrase := range strings.SplitSeq(phrases, " | ") {
			if got := dayOf(Resolve(phrase, now)); got != want {
				t.Errorf("on %s, %q is %s, want %s", now.Format("Mon 2006-01-02"), phrase, got, want)
			}
		}
	}
}

func TestChinesePhrases(t *testing.T) {
	expectDays(t, "2024-06-10", `
		2024-06-12 2024-06-12 | 2024/6/12 | 2024.6.12 | 20240612 | 2024年6月12日 | 2024 年 6 月 12 日 | ２０２４／６／１２ | 二〇二四年六月十二日
		2024-06-12 6月12日 | 6月12日前 | 6月12号之前 | 六月十二号 | 6.12 | 6/12 | 06-12 | 12号 | 本月12日 | 今年6月12日 | 截止：6月12日
		2024-06-12 6月12日（周三） | 6月12日 18:00 | 6月12日下午三点半前 | 6月12日 周三 下班前 | **6月12日** | 后天 | 後天 | 两天内 | 2天后
		2024-06-10 今天 | 今日 | 今晚 | 今天下班前 | 下班前 | 今天之内 | 今晚8点 | 周一 | 本周一
		2024-06-11 明天 | 明早 | 明天上午10点前 | 明天中午 | 最迟明天 | 一天内
		2024-06-09 昨天 | 上周日 | 1天前
		2024-06-14 周五 | 本周五 | 这周五 | 这个星期五 | 礼拜五 | 週五 | 周五前 | 周五三点 | 周五下班前 | 周5 | 本周周五
		2024-06-16 本周 | 本周内 | 这周内 | 周末 | 本周周末 | 本周末 | 周日 | 星期天 | 这周末之前
		2024-06-21 下周五 | 下个星期五 | 下礼拜五 | 下周的周五 | 下周五之前
		2024-06-28 下下周五
		2024-06-17 下周一 | 下周初 | 一周后 | 一周内 | 1个星期内 | 五个工作日内
		2024-06-23 下周内 | 下周末
		2024-06-30 月底 | 本月底 | 本月月底 | 月底前 | 这个月底 | 本月内 | 6月底 | 六月末 | 季度末 | Q2末 | 二季度末
		2024-07-31 下月底 | 下个月底 | 7月内 | 7月底前
		2024-07-05 下月5号 | 下个月五号 | 5号
		2024-07-10 一个月后 | 1个月内
		2024-12-31 年底 | 今年年底 | 今年底前 | 年内
		2025-12-31 明年年底
		2025-03-01 明年3月1日 | 明年三月初
		none 3-5 | 尽快 | 近期 | 下周 | 下个月 | 两三天内 | 十五六号 | 月初 | 6月 | 2月30日 | 13月1日 | 6月12日（周五） | 待定 | 春节前 | 张三`)
}

func TestEnglishPhrases(t *testing.T) {
	expectDays(t, "2024-06-10", `
		2024-06-12 June 12 | Jun. 12 | june 12th | 12 June | the 12th of June | June 12, 2024 | 12-Jun-2024 | by June 12 | Wed, June 12 | the 12th
		2024-06-12 Wednesday | by Wed | due Wednesday at 5pm | in 2 days | in two days | the day after tomorrow | 2024-06-12T18:00:00+08:00 | June 12 at 5 p.m.
		2024-06-10 today | tonight | EOD | by end of day | by EOD today | this afternoon
		2024-06-11 tomorrow | Tomorrow. | tomorrow morning | by noon tomorrow | no later than tomorrow
		2024-06-14 Friday | this Friday | by EOD Friday | Friday this week | Friday at the latest
		2024-06-21 next Friday | Friday next week | next week on Friday
		2024-06-07 last Friday | 3 days ago
		2024-06-16 this week | end of week | by the end of the week | EOW | this weekend
		2024-06-23 end of next week
		2024-06-17 in a week | within 5 business days | a week from today | start of next week
		2024-06-30 end of the month | end of June | month-end | EOM | end of Q2 | end of the quarter
		2024-07-15 mid-July
		2024-12-25 25/12/2024 | 12/25/2024
		2024-12-31 end of the year | EOY
		none soon | ASAP | next week | next month | June | May | 3/4/2024 | June 31 | Friday, June 12 | in a few days | TBD | by`)
}

func TestWeeksRunFromMondayToSunday(t *testing.T) {
	expectDays(t, "2024-06-16", `
		2024-06-16 本周内 | 周日 | this week
		2024-06-14 本周五 | last Friday
		2024-06-17 周一 | 下周一 | next Monday | 1个工作日内
		2024-06-21 周五 | 下周五 | Friday | next Friday
		2024-06-07 上周五`)
	expectDays(t, "2024-06-17", `
		2024-06-23 本周内
		2024-06-21 本周五 | Friday
		2024-06-24 下周一
		2024-06-10 last Monday`)
	expectDays(t, "2024-06-14", `
		2024-06-14 周五
		2024-06-17 in 1 business day`)
}

func TestMonthEnds(t *testing.T) {
	expectDays(t, "2024-01-31", `
		2024-01-31 月底 | 31号
		2024-02-01 明天 | 下月初
		2024-02-29 下月底 | 一个月后 | in a month | 2月29日 | end of February
		none 下月30号`)
	expectDays(t, "2023-01-31", `
		2023-02-28 下月底 | 一个月后 | 2月底
		none 2月29日`)
	expectDays(t, "2024-02-29", `
		2025-02-28 一年后
		2024-03-31 end of the quarter`)
	expectDays(t, "2023-12-01", `2024-02-29 2月29日 | 2月底`)
	expectDays(t, "2024-03-31", `2024-02-29 上月底 | 1个月前`)
}

func TestYearEnds(t *testing.T) {
	expectDays(t, "2024-12-31", `
		2025-01-01 明天 | 1月1日 | 1号 | 下月初 | 明年初
		2025-01-03 周五 | 本周五 | Jan 3
		2025-01-05 本周内
		2025-01-10 下周五
		2025-01-31 下月底 | 1月底
		2025-03-31 end of next quarter | end of Q1
		2024-12-31 月底 | 年底
		2024-12-20 12月20日`)
	expectDays(t, "2025-01-02", `
		2024-12-30 本周一 | 12月30日
		2024-12-31 上月底 | 去年底
		2025-12-31 年底 | 今年12月31日`)
}

func TestTheDayIsThatOfTheUsersZone(t *testing.T) {
	for _, c := range []struct{ moment, zone, phrase, want string }{
		{"2024-12-31T17:00:00Z", "Asia/Shanghai", "今天", "2025-01-01"},
		{"2024-12-31T17:00:00Z", "America/Los_Angeles", "today", "2024-12-31"},
		{"2024-06-16T16:30:00Z", "Asia/Shanghai", "下周一", "2024-06-24"},
		{"2024-06-16T16:30:00Z", "Europe/London", "next Monday", "2024-06-17"},
		{"2024-03-10T04:30:00Z", "America/New_York", "tomorrow", "2024-03-10"}, // a day of 23 hours follows
		{"2024-11-03T04:30:00Z", "America/New_York", "tomorrow", "2024-11-04"}, // this one has 25
		{"2024-09-07T16:00:00Z", "America/Santiago", "tomorrow", "2024-09-08"}, // which has no midnight
	} {
		if got := dayOf(Resolve(c.phrase, at(t, c.moment, c.zone))); got != c.want {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestFindReadsTheDateInATitleOrID(t *testing.T) {
	now := at(t, "2024-06-10T01:00:00Z", "UTC")
	for text, want := range map[string]string{
		"【2023-12-31 技术周会】": "2023-12-31", "周会 2023年12月31日": "2023-12-31", "20231231120000-abc1234": "2023-12-31",
		"/daily/2023/12/31": "2023-12-31", "昨天": "2024-06-09", "Plan for 2024": "none", "order 120231231": "none",
		"Weekly sync, 31 December 2023": "2023-12-31", "Sync (Dec. 31st, 2023)": "2023-12-31", "Plan for May 2023": "none",
	} {
		if got := dayOf(Find(text, now)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestFormat(t *testing.T) {
	moment := at(t, "2024-12-30T15:04:05Z", "UTC")
	for pattern, want := range map[string]string{
		"YYYY-MM-DD HH:mm:ss": "2024-12-30 15:04:05", "yyyy年M月d日 星期E": "2024年12月30日 星期一", "dddd, MMMM D": "Monday, December 30",
		"GGGG-[W]WW": "2025-W01", "h:mm A": "3:04 PM", "%Y/%m/%d %H:%M": "2024/12/30 15:04", "%a %-d %b 周E": "Mon 30 Dec 周一", "%G-W%V 100%%": "2025-W01 100%",
	} {
		if got := Format(moment, pattern); got != want {
			t.Errorf("%q: got %q, want %q", pattern, got, want)
		}
	}
}

func TestPhrasesAgreeWithTheCalendarOnAnyDay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		today := civil(2000, time.January, 1+random.IntN(40_000))
		days, weekday := random.IntN(200), random.IntN(7)
		later := today.AddDate(0, 0, days)
		nextMonday := today.AddDate(0, 0, 1)
		for nextMonday.Weekday() != time.Monday {
			nextMonday = nextMonday.AddDate(0, 0, 1)
		}
		for phrase, want := range map[string]time.Time{
			fmt.Sprintf("%d天后", days): later, later.Format("1月2日前"): later, later.Format("Monday, January 2"): later,
			"下周" + string([]rune("一二三四五六日")[weekday]): nextMonday.AddDate(0, 0, weekday),
			"本周内": nextMonday.AddDate(0, 0, -1), "月底": civil(today.Year(), today.Month()+1, 0),
		} {
			if got, ok := Resolve(phrase, today); !ok || !got.Equal(want) {
				t.Fatalf("on %s, %q is %s, want %s", dayOf(today, true), phrase, dayOf(got, ok), dayOf(want, true))
			}
		}
	}
}

func FuzzResolve(f *testing.F) {
	for _, phrase := range []string{"6月12日（周三）下午三点前", "by the end of next week", "9999个工作日内", "25/12/2024"} {
		f.Add(phrase)
	}
	today := civil(2024, time.June, 10)
	f.Fuzz(func(t *testing.T, phrase string) {
		if day, ok := Find(phrase, today); ok && dayOf(Resolve(dayOf(day, ok), today)) != dayOf(day, ok) {
			t.Errorf("%q gives %v, which does not read back", phrase, day)
		}
	})
}
