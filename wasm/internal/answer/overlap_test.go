package answer

import (
	"encoding/json"
	"testing"
)

func TestMergingListsOnceWhatSeveralPartsGave(t *testing.T) {
	spec := specOf(t, `{"list": {"type": "array"}}`)
	for _, c := range [][3]string{
		{`"a","b"`, `"b","B"`, `"a","b","B"`},
		{`"a","a"`, `"a","a","a"`, `"a","a","a"`},
		{`{"a":"x","b":1}`, `{"b":1,"c":"","a":"x"}`, `{"a":"x","b":1}`},
		{`{"a":"x"}`, `{"a":"x","b":0},{"a":"x","b":false},{"b":"x"}`, `{"a":"x"},{"a":"x","b":0},{"a":"x","b":false},{"b":"x"}`},
		{`{"a":["x","y"]}`, `{"a":["y","x"]}`, `{"a":["x","y"]},{"a":["y","x"]}`},
	} {
		got, notices := spec.Merge([]json.RawMessage{[]byte(`{"list":[` + c[0] + `]}`), []byte(`{"list":[` + c[1] + `]}`)})
		if string(got) != `{"list":[`+c[2]+`]}` || (notices == nil) != (c[2] == c[0]+","+c[1]) {
			t.Errorf("%s and %s gave %s, %v", c[0], c[1], got, notices)
		}
	}
}
