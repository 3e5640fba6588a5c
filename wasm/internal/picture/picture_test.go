package picture

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
)

func file(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// corners names the colours of the four quarters, row by row. Upright, the test pictures have "RGBW".
func corners(t *testing.T, data []byte) (names string) {
	t.Helper()
	scaled, err := Scale(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	shown, format, err := image.Decode(bytes.NewReader(scaled.Data))
	if err != nil || "image/"+format != scaled.MediaType || shown.Bounds() != image.Rect(0, 0, scaled.Width, scaled.Height) || scaled.Original != Hash(data) {
		t.Fatalf("%s of %d × %d is not as described: %v", scaled.MediaType, scaled.Width, scaled.Height, err)
	}
	for _, at := range [][2]int{{1, 1}, {3, 1}, {1, 3}, {3, 3}} {
		r, g, b, _ := shown.At(at[0]*scaled.Width/4, at[1]*scaled.Height/4).RGBA()
		names += string("KBGCRMYW"[r>>15<<2|g>>15<<1|b>>15])
	}
	return names
}

func TestEachFormatIsDrawnOnWhite(t *testing.T) {
	for _, name := range []string{"clear.png", "clear.webp", "lossy.webp", "lossless.webp", "corners.bmp", "moving.gif"} {
		if got := corners(t, file(t, name)); got != "RGBW" {
			t.Errorf("%s shows %s", name, got)
		}
	}
}

func TestAPhotoIsUprightAndSaysNothingOfItsOrigin(t *testing.T) {
	photo := file(t, "phone.jpg")
	scaled, _ := Scale(t.Context(), photo)
	if got := corners(t, photo); got != "RGBW" || scaled.Width != 1176 || scaled.Height != 1568 || scaled.MediaType != jpegType {
		t.Errorf("%s in %s of %d × %d", got, scaled.MediaType, scaled.Width, scaled.Height)
	}
	for _, private := range []string{"Exif", "PhoneMaker"} {
		if !bytes.Contains(photo, []byte(private)) || bytes.Contains(scaled.Data, []byte(private)) {
			t.Errorf("%s was not left out", private)
		}
	}
}

func TestEachOrientation(t *testing.T) {
	source, _, _ := image.Decode(bytes.NewReader(file(t, "corners.bmp")))
	var plain bytes.Buffer
	if err := jpeg.Encode(&plain, source, nil); err != nil {
		t.Fatal(err)
	}
	for tag, want := range []string{"RGBW", "RGBW", "GRWB", "WBGR", "BWRG", "RBGW", "BRWG", "WGBR", "GWRB", "RGBW"} {
		exif := []byte("\xff\xe1\x00\x22Exif\x00\x00II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00" + string(rune(tag)) + "\x00\x00\x00\x00\x00\x00\x00")
		if got := corners(t, slices.Insert(slices.Clone(plain.Bytes()), 2, exif...)); got != want {
			t.Errorf("orientation %d shows %s, want %s", tag, got, want)
		}
	}
}

func TestFit(t *testing.T) {
	for _, c := range [][4]int{
		{4032, 3024, 1568, 1176}, {800, 600, 800, 600}, {1170, 2532, 768, 1662}, {1080, 9000, 768, 6400},
		{500, 5000, 500, 5000}, {1000, 20000, 400, 8000}, {60000, 1, 8000, 1},
	} {
		if width, height := fit(c[0], c[1]); width != c[2] || height != c[3] {
			t.Errorf("%v became %d × %d", c, width, height)
		}
	}
}

func TestOnlyALargePNGBecomesJPEG(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 1100, 1100))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var photo bytes.Buffer
	if err := png.Encode(&photo, noise); err != nil {
		t.Fatal(err)
	}
	for want, data := range map[string][]byte{jpegType: photo.Bytes(), pngType: file(t, "whiteboard.png")} {
		if scaled, err := Scale(t.Context(), data); scaled.MediaType != want {
			t.Errorf("got %s, want %s: %v", scaled.MediaType, want, err)
		}
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	board := file(t, "whiteboard.png")
	for _, c := range [][2]string{
		{"", "not a PNG"},
		{"<!DOCTYPE html><p>Not found<svg>", "not a PNG"},
		{"BMW is a car", "not a PNG"},
		{"<?xml version=\"1.0\"?>\n<svg/>", "format SVG"},
		{"\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic", "format HEIC"},
		{"II*\x00\x08", "format TIFF"},
		{string(file(t, "corners.avif")), "format AVIF"},
		{string(file(t, "moving.webp")), "format animated WebP"},
		{string(board[:len(board)/2]), "PNG picture is damaged"},
		{"\xff\xd8\xff", "JPEG picture is damaged"},
		{string(board[:16]) + "\x00\x00\x75\x30\x00\x00\x75\x30" + string(board[24:]), "30000 × 30000 pixels"},
		{string(board) + strings.Repeat(" ", MaxBytes), "32 MB"},
	} {
		if _, err := Scale(t.Context(), []byte(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("got %v, want %s", err, c[1])
		}
	}
}

func FuzzHeader(f *testing.F) {
	files, _ := os.ReadDir("testdata")
	for _, entry := range files {
		data := file(f, entry.Name())
		for _, length := range []int{5, 13, 21, 40, 400} {
			f.Add(data[:min(length, len(data))])
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		h, err := inspect(data)
		if orientation(h.exif); err == nil && h.width*h.height > maxPixels || err != nil && diag.From(err)[0].MessageZh == "" {
			t.Fatalf("%+v: %v", h, err)
		}
	})
}

func BenchmarkScale(b *testing.B) {
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, image.NewRGBA(image.Rect(0, 0, 4032, 3024)), nil); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := Scale(b.Context(), photo.Bytes()); err != nil {
			b.Fatal(err)
		}
	}
}
