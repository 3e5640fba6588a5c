package database

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"siyuan-copilot/wasm/internal/textutil"
)

// Same is the Likeness from which two wordings name one thing, and similar that from which they may.
const (
	Same    = 0.75
	similar = 0.35
)

// Likeness is 1 for the same words and 0 for none in common. Leaving words out, adding some or changing their order
// keeps it at Same or above. Putting one word for another does not: “fix the login page” is not “fix the payment page”.
func Likeness(a, b string) float64 { return wordingOf(a).likeness(wordingOf(b)) }

// wording is a short text as it is compared.
type wording struct {
	folded string
	// units are its words, numbers and Chinese characters, each with its weight.
	units map[string]int
	size  int
	// terms are its words, numbers and pairs of characters. Two texts without a term in common have nothing to do with each other.
	terms []string
	// head is the last unit of what it is about: 测 in 支付接口压测, and “quote” in “send the quote to Nora”.
	head string
}

// synonyms has on each line verbs that people and models use for one another. Those on the first say nothing.
const synonyms = `完成 进行 继续 负责 推进 搞定 需要 相关 工作 事宜 任务 问题 issue problem 一下 一份 一个 已经 的 了 把 将 a an the to of for on in with and up out our my their its be will do done finish complete continue work task
编写 撰写 起草 整理 准备 制作 输出 产出 提交 汇总 写 write writing wrote draft prepare create make compile produce submit deliver
修复 修好 解决 处理 fix resolve solve repair
发送 发出 寄出 寄送 发给 send sent email mail
评审 审核 审查 审阅 检查 review check
更新 修订 修改 update revise
预订 预定 订 book reserve
联系 联络 contact call
排查 调查 定位 investigate
采购 购买 订购 buy order purchase`

// senses maps each of the synonyms, or its stem, to the first on its line; and one that says nothing to "".
var senses = sync.OnceValue(func() map[string]string {
	senses := map[string]string{}
	for i, line := range strings.Split(synonyms, "\n") {
		words := strings.Fields(line)
		for _, word := range words {
			stem := textutil.Stem([]rune(word))
			if senses[stem] = words[0]; i == 0 {
				senses[stem] = ""
			}
		}
	}
	return senses
})

const wordWeight = 2

var connectives = strings.Fields("并 给 for to with by and on in at from about")

func wordingOf(text string) wording {
	w := wording{folded: fold(text), units: map[string]int{}}
	runes := []rune(strings.ToLower(strings.Map(textutil.Narrow, text)))
	isSpelled := func(r rune) bool { return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !textutil.IsHan(r) }
	isNumeral := func(r rune) bool { return strings.ContainsRune("〇一二三四五六七八九十百千", r) }
	hasHead := false
	for at, end := 0, 1; at < len(runes); at, end = end, end+1 {
		unit, isWord := string(runes[at]), isSpelled(runes[at])
		switch {
		case isWord:
			for end < len(runes) && (isSpelled(runes[end]) || runes[end] == '.' && end+1 < len(runes) && unicode.IsDigit(runes[end+1])) {
				end++
			}
			unit = textutil.Stem(runes[at:end])
		case !textutil.IsHan(runes[at]):
			continue
		case isNumeral(runes[at]) && end < len(runes) && isNumeral(runes[end]):
			for end < len(runes) && isNumeral(runes[end]) {
				end++
			}
			unit = string(runes[at:end])
		case end < len(runes) && textutil.IsHan(runes[end]):
			pair := string(runes[at : end+1])
			if _, known := senses()[pair]; known {
				unit, end = pair, end+1
			} else {
				w.terms = append(w.terms, pair)
			}
		}
		if hasHead = hasHead || w.head != "" && slices.Contains(connectives, unit); !hasHead {
			if _, known := senses()[unit]; !known {
				w.head = unit
			}
		}
		// What is counted, and which way something goes, survive no change of order.
		if isCount := unicode.IsDigit(runes[at]); end < len(runes) && (isCount && strings.ContainsRune("号楼层月日期个", runes[end]) || unit == "到") {
			w.add(unit+string(runes[end]), 1)
		}
		switch sense, known := senses()[unit]; {
		case known && sense != "":
			w.add(sense, wordWeight)
		case known:
		case isWord:
			w.add(unit, wordWeight)
			w.terms = append(w.terms, unit)
		default:
			w.add(unit, 1)
		}
	}
	return w
}

func (w *wording) add(unit string, weight int) {
	if w.units[unit] == 0 {
		w.units[unit], w.size = weight, w.size+weight
	}
}

func (w wording) shared(other wording) (weight int) {
	for unit := range w.units {
		weight += other.units[unit]
	}
	return weight
}

// within is the share of the wording that a longer text has.
func (w wording) within(text wording) float64 {
	return float64(w.shared(text)) / float64(max(w.size, 1))
}

// isAboutIn is true if a text has all of the wording but its verbs.
func (w wording) isAboutIn(text wording) bool {
	for unit := range w.units {
		if text.units[unit] == 0 && senses()[unit] == "" {
			return false
		}
	}
	return w.terms != nil
}

// hasHeadOf is false where words that are added make it another thing.
func (w wording) hasHeadOf(other wording) bool {
	return other.units[w.head] > 0 && w.units[other.head] > 0
}

func (w wording) likeness(other wording) float64 {
	shared := w.shared(other)
	share := 2 * float64(shared) / float64(max(w.size+other.size, 1))
	switch {
	case w.folded == other.folded && w.folded != "":
		return 1
	case share < 1 && !slices.ContainsFunc(w.terms, func(term string) bool { return slices.Contains(other.terms, term) }):
		return 0
	case shared == min(w.size, other.size) && (share > 0.6 || shared > wordWeight && share >= 0.45):
		return Same + 0.24*share
	}
	return 0.7 * share
}
