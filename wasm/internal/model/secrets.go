package model

import (
	"encoding/base64"
	"net/url"
	"slices"
	"sort"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

const (
	hidden = "[key]"
	// longKey is the length from which a key cannot be in a text by chance.
	longKey = 12
)

const afterName = `["'*` + "`" + `]*(?: provided| given| used)?(?: is| was|是|为)?`

var (
	namesKey = textutil.Pattern(`(?i)key|token|secret|auth|pass|sig`)
	// ordinary matches what may well be meant as a word, a number or a date.
	ordinary = textutil.Pattern(`^(?:[A-Za-z][a-z]*|[A-Z]+|[\d.,:/-]+|.{1,3})$`)
	// The cues end a text whose next word is a key. The weak one would also take "the door's key: 1234".
	strongCue = cue(`bearer |(?:invalid|incorrect|wrong|bad|unknown) (?:api[ _-]?)?(?:key|token)\b|api[ _-]?(?:key|token|密钥)` + afterName + ` ?[:：=]`)
	weakCue   = cue(`(?:key|token|password|密钥|令牌)(?:` + afterName + ` ?[:：=]| is| was|是|为)|密钥|令牌`)
)

// key forgives the blanks and the "Bearer" that come along with a paste.
func (e Endpoint) key() string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(e.APIKey), "Bearer "))
}

// secret is a text that must never be shown. A short one is hidden only as a whole word.
type secret struct {
	text string
	// announced, if set, says whether the word after a text is meant as the key.
	announced func(before string) bool
	// incidental is true of a header or parameter whose name does not say that it holds a key.
	incidental bool
}

// secrets lists the longest first, so that none is left half hidden.
func (e Endpoint) secrets() (found []secret) {
	add := func(text string, incidental bool) {
		for _, form := range slices.Compact([]string{text, url.QueryEscape(text), strings.ReplaceAll(text, "/", `\/`)}) {
			s := secret{text: form, incidental: incidental}
			if isPlaceholder(text) {
				s.announced = anyCue
			}
			if text != "" {
				found = append(found, s)
			}
		}
	}
	add(e.key(), false)
	for _, text := range e.filledIn {
		add(text, true)
	}
	for name, value := range e.Headers {
		holdsKey := namesKey().MatchString(name)
		add(Endpoint{APIKey: value}.key(), !holdsKey)
		if words := strings.Fields(value); holdsKey && len(words) == 2 {
			add(words[1], false) // after a scheme, such as Token or Basic
		}
	}
	if u, err := e.base(); err == nil {
		password, _ := u.User.Password()
		add(password, false)
		add(basicCredentials(u), false)
		for name, values := range u.Query() {
			for _, value := range values {
				if name != "api-version" {
					add(value, !namesKey().MatchString(name))
				}
			}
		}
	}
	sort.SliceStable(found, func(a, b int) bool { return len(found[a].text) > len(found[b].text) })
	return found
}

// isPlaceholder spots what people give to servers that need no key. Hiding it everywhere would garble "ollama pull".
func isPlaceholder(key string) bool {
	return len(key) < 4 || slices.Contains([]string{"ollama", "lm-studio", "empty", "none", "true"}, strings.ToLower(key))
}

func basicCredentials(u *url.URL) string {
	if u.User == nil {
		return ""
	}
	password, _ := u.User.Password()
	return base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password))
}

// redact is for a server's own messages.
func (e Endpoint) redact(text string) string { return hide(text, e.secrets()) }

// secretsOfAnswers is what to hide in the model's text, where gateways put their errors too. A key that reads
// as a word or number is hidden only where it is called a key, and what the user's text holds is theirs to keep.
func secretsOfAnswers(e Endpoint, messages []Message) (found []secret) {
	holds := func(s secret) bool {
		return slices.ContainsFunc(messages, func(m Message) bool {
			return strings.Contains(m.Text(), s.text) && hide(m.Text(), []secret{s}) != m.Text()
		})
	}
	for _, s := range e.secrets() {
		if len(s.text) < longKey && (s.announced != nil || s.incidental || ordinary().MatchString(s.text)) {
			if s.announced = anyCue; holds(secret{text: s.text}) {
				s.announced = strongCue
			}
		}
		if !holds(s) {
			found = append(found, s)
		}
	}
	return found
}

func cue(words string) func(before string) bool {
	pattern := textutil.Pattern(`(?i)(?:` + words + `)[\s:：="'“‘「(（\[*\\` + "`" + `]*$`)
	return func(before string) bool { return pattern().MatchString(before) }
}

func anyCue(before string) bool { return strongCue(before) || weakCue(before) }
