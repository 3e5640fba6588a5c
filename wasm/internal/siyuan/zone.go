//go:build !js

package siyuan

import "time"

func deviceZone(time.Time) *time.Location { return time.Local }
