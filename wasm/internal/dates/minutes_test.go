package dates

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// 29 December 2026 is a Tuesday.
const tuesday = "2026-12-29"

func TestRangesAndChoicesAreDueAtTheirEnd(t *testing.T) {
	expectDays(t, tuesday, `
		2027-01-08 1月5日-8日 | 1月5-8日 | 1月5日至1月8日 | 1月5号到8号之间 | 1.5-1.8 | 1/5~1/8 | 12月30日—1月8日 | 2027-01-05 - 2027-01-08 | 5-8号
		2027-01-08 下周三到周五 | 下周三至五 | 下周三~周五 | 下周四、五 | 下周四或周五前 | 从下周一到下周五 | 本周五到下周五 | 下周四/周五 | 2027年1月5日-8日
		2027-01-08 Jan 5-8 | by Jan 5–8 | January 5th to 8th | 5-8 January | between Jan 5 and Jan 8 | Jan 5-8, 2027 | Dec 30 through Jan 8
		2027-01-08 Thursday or Friday next week | next Wednesday to Friday | next week Wed-Fri | from Jan 4 until Jan 8
		2027-01-04 12月28日-4日 | 周五到周一 | Friday or Monday | 周五或下周一
		2026-12-30 今天或明天 | today or tomorrow | 今明两天
		2027-01-01 2-3天内 | 2到3天内 | in 2-3 days | within two to three days | Thu/Fri | 2~3个工作日内
		2027-06-30 Q1-Q2
		none 下周四或周三 | Jan 8 or Jan 5 | 1月8日或5日 | 12-30日 | 1-2月 | 下周到下下周 | Friday or later | 周五或上线后 | 1月5日到上线`)
	expectDays(t, "2027-03-11", `
		2027-03-12 8号到12号 | 8-12号 | 3月8日-12日 | 周三到周五 | Mon-Fri
		2027-05-05 5月3号到5号之间
		none 周一至周四`)
	expectDays(t, "2020-01-02", `2020-01-07 Jan 5 to Jan 7, 2020`)
}

func TestADayCountedFromAnother(t *testing.T) {
	expectDays(t, tuesday, `
		2027-01-08 a week from Friday | a week on Friday | by one week after Friday | 周五后一周 | 周五之后7天内 | the Friday after Jan 5 | 1月5日后的第一个周五
		2027-01-06 a week from tomorrow | a week tomorrow | the day after Jan 5 | 1月5日的后一天
		2027-01-12 two weeks from today | Tuesday after next | 10个工作日内 | in a fortnight | in 2 weeks' time | 即日起两周内 | 即日起至1月12日 | 自1月5日起至12日 | 从明天开始到下下周二 | 下下周二 | 两周后的周二 | 今后两周内 | 1月12日（含）前 | DDL 1.12
		2026-12-30 two days before Friday | 周五前两天 | 周五的前2天 | 元旦前两天 | next business day | 下个工作日
		2026-12-31 the day after tomorrow | the day before Friday | 周五前一天 | within 48 hours | 48小时内 | 48h内 | in 48h
		2027-01-15 Friday the week after next | Friday after next | within 10 days of Jan 5
		2027-01-18 下下下周一
		2027-01-02 大大后天
		2026-12-27 the day before yesterday | 前天
		none 本月后10天 | 本周前两天 | 上线后3天内 | 收到合同后两周内 | within 2 weeks of signing | two days before launch | 春节后第一个周五前 | 国庆后3天内 | 提前3天 | a week from next week`)
}

func TestADayNamedTwiceMustAgree(t *testing.T) {
	expectDays(t, tuesday, `
		2027-01-15 by Friday, January 15 | Friday (Jan 15) | Fri 1/15 | Jan 15 (Friday) | Friday the 15th | Friday 15 January 2027 | Fri., Jan. 15 at 5pm
		2027-01-15 1月15日（周五）前 | 周五（1月15日） | 1.15（周五） | 下下周五（1/15） | 1月15日 星期五 18:00 | next Friday (Jan 15) | 1月中旬（1月15日）
		2027-01-01 by end of week (1/1) | 本周内（1月1日） | 三天内（周五）
		2026-12-30 明天（周三） | tomorrow, Dec 30 | 月底（12/30） | tomorrow (Wednesday)
		2027-01-08 下周（1月8日） | end of next week (Jan 8)
		none 本周五（1月15日） | Thursday, January 15 | 明天（周五） | end of week (1/15) | 周三周五 | 1月5日 1月8日 | 下周（周五或以后）`)
}

func TestSpacedDottedAndBareForms(t *testing.T) {
	expectDays(t, tuesday, `
		2027-01-15 1 月 15 日前 | 2027 年 1 月 15 日 | 1.15号前 | 2027. 1. 15 | 2027 / 01 / 15 | 0115 | 1-15 | 15/1 | 27年1月15日 | 1/15/27 | 15.01.2027
		2027-01-15 Jan15 | Jan. 15 | 15th Jan | January 15 next year | the 15th of next month | 下个月15号前 | 明年1.15 | 截止日期：1月15日 | ETA: 1/15
		2026-12-30 1230 | 闭环时间：1230 | 1230前 | １２３０ | 12\.30 | 12.30 18:00 | 延期到12月30日
		2027-03-31 3 月底 | 331 | 明年3月底前 | March end | 3月下旬 | 3月的最后一天 | the last day of March
		2027-01-06 下周 周三前 | 下 周三
		none 1332 | 2027 | 115 | by 1230 | v1.15 | 1.15.2 | 24/12/25 | 3.12 ships`)
}

func TestQuartersAndPartsOfMonths(t *testing.T) {
	expectDays(t, tuesday, `
		2027-03-31 Q1 | in Q1 | by Q1 | 明年Q1 | Q1 2027 | 2027Q1 | 2027年第一季度 | 一季度内 | the first quarter | Q1 next year | 下季度末 | Q1底前 | in March
		2026-12-31 Q4 | 本季度 | 下半年 | 2026年底 | end of 2026 | 本月最后一个工作日 | this year
		2027-06-30 上半年 | H1 | 明年上半年 | first half of 2027 | end of H1
		2027-09-30 明年Q3 | 明年三季度末
		2027-01-10 1月上旬 | 下月上旬
		2027-01-04 the first Monday of January | 下个月第一个周一 | 1月的第一个星期一
		2027-01-29 last Friday of next month | last business day of January
		none Q3 | Q2前 | before Q2 | 下季度 | next quarter | 明年 | 年前 | 年后 | 年中 | 1月 | by January | 1月前 | early January | 月中 | Q5 | FY27 Q1 | 下下周`)
}

func TestTimesOfDay(t *testing.T) {
	expectDays(t, tuesday, `
		2026-12-29 2小时内 | within 30 minutes | in an hour | 半小时内 | by COB | 今晚十二点前
		2026-12-30 明早10点 | 24小时内 | 明天一早 | first thing tomorrow | tomorrow by 9:30am | 明天14:00-16:00 | 北京时间明天下午三点
		2027-01-01 by Friday 5pm PT | 5pm ET Friday | EOD Friday | Friday end of day | Friday 17:00 UTC+8 | 周五下午2-4点 | 72小时内 | before the weekend
		none 下午3点前 | by 5pm | by 4.30 | 当天 | 次日 | 36小时内 | within 12 hours | 3小时前`)
}

func TestFixedHolidays(t *testing.T) {
	expectDays(t, tuesday, `
		2026-12-31 元旦前 | 元旦节之前 | before New Year's | by New Year’s Eve
		2027-01-01 元旦 | 元旦当天 | by New Year's Day
		2027-04-30 五一前 | 劳动节之前
		2027-09-30 国庆前 | 十一前 | 明年国庆节前
		2027-09-24 国庆节前一周
		none 春节前 | 中秋节前 | 清明前 | 节前 | 元旦后 | before Easter | by Thanksgiving | 农历腊月二十前`)
	expectDays(t, "2026-10-09", `
		2026-12-24 before Christmas | 圣诞节前 | by Christmas Eve
		2026-12-25 by Christmas
		2026-11-10 双十一前
		2026-10-11 十一号前 | 十月十一前`)
}

func TestWhatRecursOrOnlyBeginsIsNoDay(t *testing.T) {
	expectDays(t, tuesday, `
		none 每月5号前 | 每周五 | 每月月底 | 每天下班前 | 每季度末 | every Friday | Fridays | weekly | end of every month | each Monday by 5pm
		none 周五以后 | 周五起 | 周五左右 | 周五前后 | 不早于周五 | after Friday | not before Friday | from Monday | starting tomorrow | around Jan 15`)
}

func TestAMissingYearIsNotGuessed(t *testing.T) {
	expectDays(t, "2024-06-10", `
		2024-05-01 May 1
		2025-01-05 1月5日
		none by March 1 | 3月底 | 2月10日前`)
	expectDays(t, "2025-01-20", `
		2025-11-30 11月30日
		2025-12-25 圣诞节
		none 12月31日前 | Q4`)
	june := civil(2024, time.June, 10)
	for phrase, want := range map[string]string{"March 1": "2025-03-01 2024-03-01", "6月12日": "2024-06-12 2023-06-12", "6月10日": "2024-06-10 2024-06-10"} {
		if got := dayOf(ResolveAhead(phrase, june)) + " " + dayOf(ResolveBack(phrase, june)); got != want {
			t.Errorf("%s, ahead and back: got %s, want %s", phrase, got, want)
		}
	}
}

func TestAnUnclearBaseResolvesOnlyWhatAllItsDaysAgreeOn(t *testing.T) {
	base := Base{civil(2026, time.December, 7), civil(2026, time.December, 8)}
	for phrase, want := range map[string]string{"周五前": "2026-12-11", "1月5日": "2027-01-05", "明天": "none", "周一": "none"} {
		if got := dayOf(base.Resolve(phrase)); got != want {
			t.Errorf("%s: got %s, want %s", phrase, got, want)
		}
	}
}

func TestWhereWorkIsOverdueADistantDayMayBePast(t *testing.T) {
	base := Base{civil(2024, time.June, 10)}
	for _, text := range []string{"It is overdue.", "本应早就交，至今未交"} {
		for phrase, want := range map[string]string{"1月5日": "none", "2025年1月5日": "2025-01-05", "7月5日": "2024-07-05", "4月20日": "2024-04-20", "年底": "2024-12-31"} {
			if got := dayOf(Reckon(base, text).Resolve(phrase)); got != want {
				t.Errorf("%s, %s: got %s, want %s", text, phrase, got, want)
			}
		}
	}
	for phrase, want := range map[string]string{"1月5日": "2025-01-05", "5月20日": "2024-05-20", "4月20日": "none", "2024年4月20日": "2024-04-20"} {
		if got := dayOf(Reckon(base, "See you later.").Resolve(phrase)); got != want {
			t.Errorf("%s: got %s, want %s", phrase, got, want)
		}
	}
}

func TestTheDaysThatATextNames(t *testing.T) {
	for text, want := range map[string]string{
		"Dana: send the quote, Jan 15.": "2027-01-15", "林晓下周五前交，周航**1 月 20 日**交": "2027-01-08 2027-01-20", "a week from Friday works": "2027-01-08",
		"due by Friday, January 15!": "2027-01-15", "国庆前": "2027-09-30", "by August 20": "2026-08-20 2027-08-20", "1,2,12,30 10:15 3": "", "sent 2027-01-05, 1/6": "2027-01-05 2027-01-06",
		"下周再说": "", "nothing here": "",
	} {
		var got []string
		for day := range (Base{civil(2026, time.December, 29)}).Named(text) {
			got = append(got, day)
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}

// The model's piece is in brackets.
func TestOnlyACutThatChangesTheDayIsMended(t *testing.T) {
	for text, want := range map[string]string{
		"下[周二前]": "下周二前", "计划下下[周二]交": "下下周二", "，大[后天]": "大后天", "3 [月底]": "3 月底", "下周三到[周五]": "下周三到周五", "[下周]三前": "下周三前",
		"每月[5号前]交": "每月5号前", "每[周五]": "每周五", "请，上线后[3天内]": "上线后3天内", "春节后第一个[周五前]": "春节后第一个周五前", "农历[12月20日]": "农历12月20日",
		" [by Friday], January 15.": "by Friday, January 15", " [Friday] (Jan 15)": "Friday (Jan 15)", "it next [Friday]": "next Friday", "[Friday] next week.": "Friday next week",
		"a week from [Friday]": "a week from Friday", "the day after [tomorrow]": "the day after tomorrow", "every [Friday]": "every Friday",
		"[within 2 weeks] of signing.": "within 2 weeks of signing", "[by March 3], 2028": "by March 3, 2028",

		"张三[月底前]": "", "王明[年底前]": "", "看一下[周五前]": "", "马上[周五]": "", "老大[后天]": "", "[下周]三方联调": "", "然后[3天内]": "", "本[周五]下班前": "",
		"on January 15, [by Friday] ": "", "1月15日, [周五前]": "", "wiki 上 [周五前]": "", "two each [by Friday]": "", "售后[3天内]": "",
		"from Friday to [Wednesday]": "", "[下周三]到周五": "", "[by Friday], next week we rest": "", "[Friday] next week's demo": "", "[周五前]，下周一评审": "", "[by Friday] after lunch": "",
	} {
		before, rest, _ := strings.Cut(text, "[")
		phrase, after, _ := strings.Cut(rest, "]")
		if want == "" {
			want = phrase
		}
		if got := Uncut(before, phrase, after, civil(2026, time.December, 29)); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestWhatSaysWhen(t *testing.T) {
	for phrases, want := range map[string]bool{
		"尽快|上线后|下次例会|春节前|每周五|上线|迭代结束|ASAP|after the launch|on delivery|at the offsite|when ready|on Fridays|by KubeCon|bis Freitag|来週|as soon as possible": true,
		"-|—|/|?|…|无|暂无|待定|时间待定|未确定|没有截止日期|TBD|t.b.c.|N/A|none|no deadline|not set|on consensus|as needed|if approved|by email|按需|视情况|进行中|张三":              false,
	} {
		for phrase := range strings.SplitSeq(phrases, "|") {
			if SaysWhen(phrase) != want {
				t.Errorf("%q: want %v", phrase, want)
			}
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add("林晓下周三到", "周五", "前（1月8日）, a week from Friday")
	today := civil(2024, time.June, 10)
	f.Fuzz(func(t *testing.T, before, phrase, after string) {
		whole := Uncut(before, phrase, after, today)
		if !strings.Contains(whole, phrase) || !strings.Contains(before+phrase+after, whole) {
			t.Errorf("%q became %q", phrase, whole)
		}
		for day := range (Base{today}).Named(before + phrase + after) {
			if len(day) < len(time.DateOnly) {
				t.Errorf("%q is no day", day)
			}
		}
	})
}

func BenchmarkNamed(b *testing.B) {
	var note strings.Builder
	for day := range 300 {
		due := civil(2026, time.January, day)
		note.WriteString(due.Format("- 林晓负责整理报价单，1月2日（下班前）交。Dana will send the first of the quotes by Monday, January 2 at 5pm.\n"))
	}
	b.SetBytes(int64(note.Len()))
	for b.Loop() {
		Base{civil(2026, time.January, 1)}.Named(note.String())
	}
}
