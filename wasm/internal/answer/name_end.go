package answer

// Chinese has no spaces, so a model may take the start of a day for the end of a name: 吴倩明 from 吴倩明天更新.

import (
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

var (
	nameAndOneMore = textutil.Pattern(`^(\p{Han}{2,3})([明今后下本])$`)
	// 天 also begins words of its own, before which 明 is the name's.
	startsWithDay = textutil.Pattern(`^(?:[明今后]天(?:[^天津亮黑猫气然台使线文]|$)|[下本](?:周|星期|个?月))`)
)

// beforeItsDay returns a name without its last character, if that begins a day wherever the texts have the name.
func (g *grounder) beforeItsDay(value string) (name string, isCut bool) {
	parts := nameAndOneMore().FindStringSubmatch(value)
	if parts == nil {
		return value, false
	}
	for _, text := range g.basis.Texts {
		for _, after := range strings.Split(text, value)[1:] {
			if isCut = startsWithDay().MatchString(parts[2] + after[:min(len(after), len("个月"))]); !isCut {
				return value, false
			}
		}
	}
	return parts[1], isCut
}
