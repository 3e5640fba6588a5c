package dates

import (
	"strings"
	"testing"
)

func TestDeadlinesAreFoundOnlyWhereTheyAreCertain(t *testing.T) {
	for sentence, want := range map[string]string{
		"张三周五前修改方案":                              "周五前",
		"王五6月12日前提交，下周二复查":                       "6月12日前|下周二",
		"董明明天交照片，周四下班前反馈":                        "明天|周四下班前",
		"1月2日前，或者本周内，最迟月底":                       "1月2日前|本周内|月底",
		"准备明天的会议":                                "",
		"三天前提的问题在3号楼，周一鸣负责":                      "",
		"上周五前就该交了":                               "",
		"2月30日前":                                 "",
		"Fix it by Friday and tell the team":     "by Friday",
		"Close by the end of the month.":         "by the end of the month",
		"Confirm by phone tomorrow":              "tomorrow",
		"(owner: Sam, due: 2024/3/8)":            "due: 2024/3/8",
		"Do it by Dec 28, or else next Tuesday":  "by Dec 28|next Tuesday",
		"Book tomorrow's room, as Sun suggested": "",
		"Raise it by 3 points":                   "",
		"Cut the error by 3.2 percent":           "",
	} {
		if got := strings.Join(Deadlines(sentence), "|"); got != want {
			t.Errorf("%s: got %q, want %q", sentence, got, want)
		}
	}
}
