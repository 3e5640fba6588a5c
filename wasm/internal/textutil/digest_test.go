package textutil

import "testing"

func TestDigestsStayAsTheyAreStored(t *testing.T) {
	for bytes, want := range map[int]string{6: "845d723950e9", 8: "845d723950e94a7b"} {
		if got := Digest(bytes, "a<中", 1); got != want {
			t.Errorf("%d bytes: %s", bytes, got)
		}
	}
}
