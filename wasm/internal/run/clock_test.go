package run_test

import (
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
)

func TestATimeIsReadAsPeopleWriteIt(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-12-29T00:00:00+08:00": {
			"2026/12/29", "2026.12.29", "20261229", "2026年12月29日", "2026 年 12 月 29 号（周二）", "２０２６－１２－２９", "12/29/2026", "29.12.2026",
			"Dec 29, 2026", "Tuesday, December 29th, 2026", "29-Dec-2026", "29th of december 2026", "2026/12/29 12:00 AM",
		},
		"2026-09-03T00:00:00+08:00": {"2026-9-3", "Sept. 3, 2026"},
		"2026-03-03T00:00:00+08:00": {"3/3/2026"},
		"2026-12-29T21:00:00+08:00": {"2026-12-29T21:00", "2026/12/29 9pm", "Dec 29, 2026 at 9:00 P.M.", "2026年12月29日晚上9点", "20261229210000"},
		"2026-12-29T14:30:00+08:00": {"2026/12/29 14:30", "2026年12月29日 下午2点半", "2026年12月29日14时30分", "2026-12-29 14：30", "2026/12/29 下午2:30:00"},
		"2026-12-29T09:05:07Z":      {"2026-12-29T09:05:07.000Z", "2026-12-29 9:05:07 UTC", "Tue, 29 Dec 2026 09:05:07 GMT", "20261229T090507Z"},
		"2026-12-29T09:00:00-03:30": {"2026-12-29T09:00:00-0330", "2026-12-29 09:00:00 -03:30", "2026/12/29 9:00 GMT-3:30"},
		"2026-12-29T09:00:00+09:00": {"2026-12-29T09:00+09", "2026/12/29 09:00 UTC+9"},
		"run.ambiguous-clock":       {"3/4/2026", "01.02.2026 09:00"},
		"run.bad-clock":             {"June", "12/29", "12/29/26", "2026-12", "2026-02-30", "tomorrow", "2026-12-29 25:00", "2026-12-29 9:00 CST", "2026-12-29 evening"},
	} {
		for _, written := range spellings {
			moment, err := run.ReadTime(written, time.FixedZone("", 8*3600))
			got := moment.Format(time.RFC3339)
			if err != nil {
				got = diag.From(err)[0].Code
			}
			if got != want {
				t.Errorf("%s is %s, want %s", written, got, want)
			}
		}
	}
}
