package siyuan

import (
	"syscall/js"
	"time"
)

// deviceZone asks the browser, which draws the dates: time.Local has only today's offset, whatever the season.
func deviceZone(at time.Time) *time.Location {
	return time.FixedZone("", -60*js.Global().Get("Date").New(at.UnixMilli()).Call("getTimezoneOffset").Int())
}
