package siyuan

import (
	"syscall/js"
	"time"
)

// deviceZone asks the browser, which draws the dates: time.Local has only today's offset, whatever the season.
// getTimezoneOffset would drop the seconds that a zone had before standard time.
func deviceZone(at time.Time) *time.Location {
	date := js.Global().Get("Date").New(at.UnixMilli())
	get := func(field string) int { return date.Call("get" + field).Int() }
	clock := time.Date(get("FullYear"), time.Month(get("Month")+1), get("Date"), get("Hours"), get("Minutes"), get("Seconds"), 0, time.UTC)
	return time.FixedZone("", int(clock.Unix()-at.Unix()))
}
