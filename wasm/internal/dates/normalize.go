package dates

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"siyuan-copilot/wasm/internal/textutil"
)

// Weekdays become ①-⑦ before numerals are read, so that 周五三点 is not 周53点.
var synonyms = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{"周周末", "周末"}
	for _, week := range []string{"周", "週", "星期", "礼拜", "禮拜"} {
		for i, name := range []rune("一二三四五六日") {
			pairs = append(pairs, week+string(name), "周"+string('①'+rune(i)))
		}
		pairs = append(pairs, week+"天", "周⑦", week, "周")
	}
	return strings.NewReplacer(append(pairs, "號", "号", "後", "后", "個", "个", "內", "内", "兩", "两", "這", "这",
		"聖誕", "圣诞", "國慶", "国庆", "節", "节", "時", "时", "點", "点",
		"廿", "二十", "卅", "三十", "月份", "月", "年度", "年", "年年", "年", "月月", "月", "a.m.", "am", "p.m.", "pm")...)
})

var (
	numerals   = textutil.Pattern(`[〇零一二两三四五六七八九十]+`)
	spaceByHan = textutil.Pattern(` ?([\p{Han}①-⑦、]) ?`)
	spacedMark = textutil.Pattern(` ?([-/])-* ?`)
	spacedDots = textutil.Pattern(`(\d{4}) ?\. ?(\d\d?) ?\. ?`)
	// 十一 is a number everywhere but here.
	nationalDay = textutil.Pattern(`^十一([之以]?前|节)`)
)

// normalize leaves lower case, Arabic digits, one word for "week", one dash, and spaces only between Latin words and numbers.
func normalize(phrase string) string {
	phrase = synonyms().Replace(strings.ToLower(strings.Map(plainRune, phrase)))
	phrase = strings.Trim(textutil.OneLine(phrase), " .!;")
	phrase = spacedMark().ReplaceAllString(spaceByHan().ReplaceAllString(phrase, "$1"), "$1")
	phrase = nationalDay().ReplaceAllString(spacedDots().ReplaceAllString(phrase, "$1.$2."), "国庆$1")
	return numerals().ReplaceAllStringFunc(phrase, arabic)
}

func plainRune(r rune) rune {
	switch r = textutil.Narrow(r); {
	case strings.ContainsRune(",()[]【】。*`@", r):
		return ' '
	case strings.ContainsRune("–—−~〜", r):
		return '-'
	case strings.ContainsRune("\\'’\u200b", r):
		return -1
	}
	return r
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// arabic reads 二十三 and 二〇二四. A guess such as 两三 or 十五六 stays, and so matches no rule.
func arabic(numeral string) string {
	digits := strings.Map(func(r rune) rune {
		if i := strings.IndexRune("零一二三四五六七八九〇两", r); i >= 0 {
			return rune("012345678902"[i/len("零")])
		}
		return r
	}, numeral)
	tens, ones, hasTen := strings.Cut(digits, "十")
	switch {
	case !hasTen && (len(digits) == 1 || len(digits) == 4):
		return digits
	case !hasTen || len(tens) > 1 || len(ones) > 1:
		return numeral
	case tens == "":
		tens = "1"
	}
	return strconv.Itoa(number(tens)*10 + number(ones))
}

var numberWords = strings.Fields(`one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen`)

// number reads digits, a number in words, or an ordinal up to the fourth. Anything else is 0.
func number(word string) int {
	if n, err := strconv.Atoi(strings.TrimRight(word, "stndrh")); err == nil {
		return n
	}
	if word == "a" || word == "an" || word == "the" {
		return 1
	}
	return 1 + max(slices.Index(numberWords, word), slices.Index([]string{"first", "second", "third", "fourth"}, word))
}
