package picture

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"
)

// header is what a file says of itself, which is enough to refuse it without decoding it.
type header struct {
	format        string
	width, height int
	// exif starts at the TIFF header. It may be nil.
	exif []byte
}

var big, little = binary.BigEndian, binary.LittleEndian

// Is reports whether data is no text and starts as a picture does, in a format that Scale reads or in one that it names.
func Is(data []byte) bool {
	return formatOf(data) != "" && (!utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0)
}

func inspect(data []byte) (header, error) {
	h := header{format: formatOf(data)}
	// The fixed part of each header lies within these bytes, so a file that ends early reads as zeros.
	var start [32]byte
	copy(start[:], data)
	switch h.format {
	case "":
		return h, notPicture.New()
	case "JPEG":
		h.readJPEG(data)
	case "PNG":
		h.readPNG(data)
	case "GIF":
		h.width, h.height = int(little.Uint16(start[6:])), int(little.Uint16(start[8:]))
	case "BMP":
		rows := int(int32(little.Uint32(start[22:]))) // negative when the top row comes first
		h.width, h.height = int(little.Uint32(start[18:])), max(rows, -rows)
	case "WebP":
		h.readWebP(start[12:])
	case "AVIF":
		h.readAVIF(data)
	default:
		return h, unsupported.New(h.format)
	}
	switch {
	case len(data) > MaxBytes:
		return h, TooLarge.New()
	case h.width <= 0 || h.height <= 0:
		return h, broken.New(h.format)
	case h.width > maxPixels/h.height:
		return h, tooManyPixels.New(h.width, h.height)
	}
	return h, nil
}

// formatOf goes by the content, since a picture from the web often has the wrong ending.
func formatOf(data []byte) string {
	start := data[:min(len(data), 1024)]
	has := func(at int, text string) bool { return len(start) >= at && bytes.HasPrefix(start[at:], []byte(text)) }
	switch {
	case has(0, "\xff\xd8\xff"):
		return "JPEG"
	case has(0, "\x89PNG"):
		return "PNG"
	case has(0, "GIF87a"), has(0, "GIF89a"):
		return "GIF"
	case has(0, "RIFF") && has(8, "WEBP"):
		return "WebP"
	case has(0, "BM") && has(15, "\x00\x00\x00"):
		return "BMP"
	case has(4, "ftypavi"), has(4, "ftypmif1") && bytes.Contains(start[:min(len(start), 40)], []byte("avif")):
		return "AVIF"
	case has(4, "ftyphe"), has(4, "ftypmif1"), has(4, "ftypmsf1"):
		return "HEIC"
	case has(0, "II*\x00"), has(0, "MM\x00*"):
		return "TIFF"
	case has(0, "\x00\x00\x01\x00"):
		return "ICO"
	}
	text := bytes.TrimLeft(start, "\ufeff \t\r\n")
	for _, opening := range []string{"<svg", "<?xml", "<!DOCTYPE svg"} {
		if bytes.HasPrefix(text, []byte(opening)) && bytes.Contains(text, []byte("<svg")) {
			return "SVG"
		}
	}
	return ""
}

func (h *header) readJPEG(data []byte) {
	const app1, startOfScan = 0xe1, 0xda
	for at := 2; at+9 <= len(data); {
		marker := data[at+1]
		if data[at] != 0xff || marker == 0xff || marker == 0 { // decoders skip padding and stray bytes
			at++
			continue
		}
		end := min(len(data), at+2+max(2, int(big.Uint16(data[at+2:]))))
		switch exif, isExif := bytes.CutPrefix(data[at+4:end], []byte("Exif\x00\x00")); {
		case marker == app1 && isExif && h.exif == nil:
			h.exif = exif
		case marker >= 0xc0 && marker <= 0xcf && marker != 0xc4 && marker != 0xc8 && marker != 0xcc: // the frame, not a table
			h.height, h.width = int(big.Uint16(data[at+5:])), int(big.Uint16(data[at+7:]))
			return
		case marker == startOfScan:
			return
		}
		at = end
	}
}

func (h *header) readPNG(data []byte) {
	for at := 8; at+8 <= len(data); {
		end := at + 8 + int(big.Uint32(data[at:]))
		if end > len(data) {
			return
		}
		switch name, chunk := string(data[at+4:at+8]), data[at+8:end]; {
		case name == "IHDR" && at == 8 && len(chunk) >= 8:
			h.width, h.height = int(big.Uint32(chunk)), int(big.Uint32(chunk[4:]))
		case name == "eXIf":
			h.exif = chunk
		case name == "IDAT":
			return
		}
		at = end + 4
	}
}

func (h *header) readWebP(chunk []byte) {
	const bits14, bits24 = 1<<14 - 1, 1<<24 - 1
	switch string(chunk[:4]) {
	case "VP8 ":
		h.width, h.height = int(little.Uint16(chunk[14:])&bits14), int(little.Uint16(chunk[16:])&bits14)
	case "VP8L":
		size := little.Uint32(chunk[9:])
		h.width, h.height = int(size&bits14)+1, int(size>>14&bits14)+1
	case "VP8X":
		h.width, h.height = int(little.Uint32(chunk[12:])&bits24)+1, int(little.Uint32(chunk[15:])&bits24)+1
	}
}

// readAVIF takes the largest of the sizes, since a thumbnail or a tile has one too.
func (h *header) readAVIF(data []byte) {
	described, _, _ := bytes.Cut(data, []byte("mdat"))
	for {
		_, box, found := bytes.Cut(described, []byte("ispe"))
		if !found || len(box) < 12 {
			return
		}
		h.width, h.height = max(h.width, int(big.Uint32(box[4:]))), max(h.height, int(big.Uint32(box[8:])))
		described = box
	}
}
