//go:build !js

package picture

import (
	"encoding/binary"
	"image"
)

// orientation is the EXIF tag that says how the camera was held, from 1 to 8, or 0.
func orientation(exif []byte) int {
	const tag, entrySize = 0x112, 12
	if len(exif) < 8 {
		return 0
	}
	var order binary.ByteOrder = big
	if exif[0] == 'I' {
		order = little
	}
	directory := exif[min(uint32(len(exif)), order.Uint32(exif[4:])):]
	for i := 0; 2+(i+1)*entrySize <= len(directory) && i < int(order.Uint16(directory)); i++ {
		if entry := directory[2+i*entrySize:]; order.Uint16(entry) == tag {
			return int(order.Uint16(entry[8:]))
		}
	}
	return 0
}

func upright(stored *image.RGBA, orientation int) *image.RGBA {
	if orientation < 2 || orientation > 8 {
		return stored
	}
	turn := [...]struct{ transpose, flipX, flipY bool }{
		2: {false, true, false}, 3: {false, true, true}, 4: {false, false, true},
		5: {true, false, false}, 6: {true, true, false}, 7: {true, true, true}, 8: {true, false, true},
	}[orientation]
	width, height := stored.Rect.Dx(), stored.Rect.Dy()
	if turn.transpose {
		width, height = height, width
	}
	shown := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			fromX, fromY := x, y
			if turn.flipX {
				fromX = width - 1 - x
			}
			if turn.flipY {
				fromY = height - 1 - y
			}
			if turn.transpose {
				fromX, fromY = fromY, fromX
			}
			shown.SetRGBA(x, y, stored.RGBAAt(fromX, fromY))
		}
	}
	return shown
}
