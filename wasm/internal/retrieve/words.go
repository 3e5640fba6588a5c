package retrieve

import (
	"slices"
	"strings"
)

// The words that ask or connect, and say nothing of the subject.
const (
	englishFiller = ` a about actually after again all already also always am an and another any anybody anyone anything anyway are aren as at be because been
 before being both but by can cannot could couldn did didn do does doesn doing don done each either else eventually finally currently even ever every for from get gets getting go got had
 has hasn have haven he her here him his how i if in into is isn it its just let like ll many may me might more most much must my myself need no nor not now of
 on one or our out over own please possible re really should so some somehow someone something still such tell than that the their them then there these they
 thing things this those to too up us ve very vs want was wasn way we were what whats when where whether which while who whom whose why will with without won
 would wouldn you your `
	chineseFiller = `有没有办法 有什么办法 是怎么回事 怎么回事 是什么意思 什么时候 可不可以 能不能够 告诉我 为什么 怎么样 怎么办 怎么弄 能不能 是不是 有没有 会不会 要不要 行不行 好不好 在哪里 在哪儿
 请问 帮我 怎么 怎样 如何 什么 为何 是否 能否 可否 可以 能够 哪里 哪儿 哪个 哪些 哪边 哪种 多少 我们 你们 他们 咱们 我的 我想 想要 这个 那个 这些 那些 这样 那样 这篇 那篇 一个 一篇 一条 一下 一些 一点
 几个 到底 究竟 最后 最终 目前 现在 还是 或者 以及 但是 如果 因为 所以 然后 已经 应该 关于 里面 东西 时候 的话 来着 吗 呢 吧 啊 呀 嘛 咋 啥 哪 谁`
	// A light character is no term by itself, but may be half of one, as in 会议 and 目的.
	lightCharacters = "的了着过是在有和与或及把被让给对从到向为以于就都也还又再才很太最更不没别能会要想可得地我你他她它们这那其之一个些么里上下中来去用做弄好等而但所几老现"
)

func isFiller(word string) bool {
	return strings.Contains(englishFiller, " "+word+" ") || strings.Contains(englishFiller, " "+word+"\n")
}

// irregular has the forms of everyday words that no ending makes.
const irregular = `begin/began/begun break/broke/broken bring/brought build/built buy/bought child/children choose/chose/chosen decide/decision draw/drew/drawn
 drive/drove/driven eat/ate/eaten fall/fell/fallen find/found fly/flew/flown forget/forgot/forgotten freeze/froze/frozen give/gave/given grow/grew/grown hide/hidden/hid
 hold/held keep/kept know/knew/known lead/led leave/left lose/lost/loss make/made meet/met pay/paid person/people run/ran say/said see/saw/seen sell/sold send/sent
 show/shown speak/spoke/spoken spend/spent take/took/taken teach/taught think/thought use/used/using write/wrote/written`

// otherForms has a word's irregular relatives.
func otherForms(word string) []string {
	for family := range strings.FieldsSeq(irregular) {
		forms := strings.Split(family, "/")
		if at := slices.IndexFunc(forms, func(form string) bool { return form == word || stemOf(form).matches(word) }); at >= 0 {
			return slices.Delete(forms, at, at+1)
		}
	}
	return nil
}

// stem is the start that an English word's forms share, and the endings that may follow it.
type stem struct {
	start   string
	endings []string
}

func (s stem) matches(word string) bool {
	ending, starts := strings.CutPrefix(word, s.start)
	return starts && slices.Contains(s.endings, ending)
}

func isVowel(letter byte) bool { return strings.IndexByte("aeiouy", letter) >= 0 }

// stemOf is careful with short words, so that "note" does not find "not", nor "tab" "table".
func stemOf(word string) stem {
	const shortest, short = 3, 4
	base, cut := word, ""
	for ending := range strings.FieldsSeq("ications ication ations ation ments ment ings ions ing ion ies ied ed ly es s") {
		rest, has := strings.CutSuffix(word, ending)
		derives := len(ending) > 3 && ending != "ings" || ending == "ion" || ending == "ly"
		if has && len(rest) >= shortest && (!derives || len(rest) > short-len(ending)/4) && strings.ContainsAny(rest, "aeiouy") &&
			(ending != "s" || !strings.ContainsAny(rest[len(rest)-1:], "su")) {
			base, cut = rest, ending
			break
		}
	}
	last := len(base) - 1
	inflected := cut == "ed" || cut == "es" || strings.HasPrefix(cut, "ing")
	switch {
	case len(word) < shortest:
		return stem{word, []string{"", "s"}}
	case strings.HasPrefix(cut, "ation") && len(base) <= short:
		base += "ate"
	case cut == "ies" || cut == "ied" || strings.HasPrefix(cut, "ication"):
		base += "y"
	case inflected && cut != "es" && last >= shortest && base[last] == base[last-1] && !strings.ContainsAny(base[last:], "lsfe"):
		base = base[:last]
	case inflected && len(base) <= short && !isVowel(base[last]) && isVowel(base[last-1]) && !isVowel(base[last-2]) && !strings.ContainsAny(base[last:], "xw") &&
		!isVowel(base[0]), inflected && len(base) == shortest && base[last] == 's':
		base += "e"
	}
	last = len(base) - 1
	switch double := base[last:]; {
	case base[last] == 'y' && !isVowel(base[last-1]):
		return stem{base[:last], strings.Fields("y ies ied ying ier ily ication ications")}
	case base[last] == 'e' && len(base) <= short+1:
		return stem{base[:last], strings.Fields("e es ed ing ings er ers ely able age")}
	case len(base) <= short:
		return stem{base, append(strings.Fields("s ed ing ings er ers ly ment ments "+double+"ed "+double+"ing "+double+"ings"), "", plural(base))}
	}
	base = strings.TrimSuffix(base, "e")
	double := base[len(base)-1:]
	return stem{base, append(strings.Fields("s e es ed ing ings er ers or ors ly ely al able ive ion ions ation ations ate ates ated ating ment ments ement ements ence ent "+double+"ed "+double+"ing"), "")}
}

// plural is "es" where a short word takes that: "plan" must not find "planes".
func plural(word string) string {
	if strings.ContainsAny(word[len(word)-1:], "sxzho") {
		return "es"
	}
	return "s"
}
