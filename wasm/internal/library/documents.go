package library

import (
	"context"
	"path"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

// evidence is how plainly a Markdown file shows that it is a skill. In a repository, its name and place say how much it needs.
type evidence int

const (
	// titled text opens as a document does.
	titled evidence = iota
	plain
	// prompting text reads the input, or gives the model a role.
	prompting
	// declared text has frontmatter that names a skill.
	declared
	// certain text has a section or a key that only a skill has.
	certain
	// never is more than any text has.
	never
)

var (
	// standardDocument is in capitals, since agents.md and security.md are good names for skills.
	standardDocument = textutil.Pattern(`^(?:AGENTS?|CLAUDE|GEMINI|QWEN|CODE.OF.CONDUCT|SECURITY|SUPPORT|AUTHORS|MAINTAINERS|GOVERNANCE|RELEASE|HISTORY|CHANGES|INSTALL|ROADMAP|(?i:readme|changelog|contributing|licen[sc]e))(?:[._ -]|S\.)`)
	documentName     = textutil.Pattern(`^[A-Z_-]+\.|(?i)^(?:_|(?:index|usage|install(?:ation)?|setup|faq|guide|manual|overview|about|roadmap|architecture|quick-?start|getting.started|release.notes)\.)|(?:说明|指南|手册|教程|规范|须知|简介|介绍|目录|更新日志|[更变][新更]记录|常见问题|许可证?|协议|必读)(?:文档|书)?\.`)
	blankForm        = textutil.Pattern(`(?i)^(?:_?(?:skill[._-])?template|_?(?:技能)?模[板版]|(?:pull_request|merge_request|issue)_template)(?:\.|$)`)
	// sampleFolder holds files that look like skills and are not meant to run.
	sampleFolder   = textutil.Pattern(`(?i)^_?(?:(?:skill[_-])?templates?|examples?|samples?|fixtures|testdata|模[板版]|示例)$`)
	manualFolder   = textutil.Pattern(`(?i)^(?:docs?|documentation|wiki|specs?|tests?|website)$`)
	readingFolder  = textutil.Pattern(`(?i)^(?:references?|guides?|assets|文档|说明|指南|教程|资料)$`)
	onlySkillKey   = textutil.Pattern(`(?m)^(?:model|temperature|max_tokens|system|params|input|insert|steps|tools|allowed-tools|argument-hint|instruction|save|trigger)[:：]`)
	documentKey    = textutil.Pattern(`(?m)^(?:title|layout|about|slug|permalink|sidebar\w*|nav_order)[:：]`)
	nameKey        = textutil.Pattern(`(?m)^name[:：]`)
	descriptionKey = textutil.Pattern(`(?m)^description[:：]`)
	frontmatter    = textutil.Pattern("(?s)^(?:```\\w*\n)?[-—]{3,} *\n(.*?)(?:\n[-—]{3,} *(?:\n|$)|$)")
	// code leaves a fence that holds only a variable, since a prompt may quote its input.
	code          = textutil.Pattern("(?ms)^ *```\\w*\n(\\{\\{[^\n]*\n) *```|^ *````.*?^ *````|^ *```.*?^ *```|^~~~.*?^~~~|`[^`\n]+`")
	promptSection = textutil.Pattern(`(?m)^<?!-- *(?:prompt|template) *--`)
	readsInput    = textutil.Pattern(`\{\{-? *(?:selection|input|document|blockContent|arguments)\b|\$ARGUMENTS`)
	givesRole     = textutil.Pattern(`(?im)^[# ]*(?:you are an? |act as |role\b|你是一|你将扮演|角色)`)
)

func evidenceIn(text string) evidence {
	keys, body := "", strings.TrimSpace(text)
	if found := frontmatter().FindStringSubmatch(body); found != nil {
		keys, body = found[1], strings.TrimSpace(body[len(found[0]):])
	}
	isPage := documentKey().MatchString(keys)
	isNamed := nameKey().MatchString(keys) && !strings.Contains("\n"+keys, "\nabout:") || descriptionKey().MatchString(keys) && !isPage
	if onlySkillKey().MatchString(keys) && (isNamed || !isPage) {
		return certain
	}
	prose := code().ReplaceAllString(body, "$1")
	switch reads := readsInput().MatchString(prose); {
	case promptSection().MatchString(prose) && (isNamed || !isPage), isNamed && reads:
		return certain
	case isNamed:
		return declared
	case isPage:
		return titled
	case reads || givesRole().MatchString(prose[:min(len(prose), 300)]):
		return prompting
	}
	first, rest, _ := strings.Cut(body, "\n")
	if keys != "" || first == "" || strings.ContainsAny(first[:1], "#<![|") || strings.HasPrefix(rest, "===") {
		return titled
	}
	return plain
}

// within lists the folders from a repository's top down to one of its folders.
func (r repository) within(dir string) []string {
	if dir == r.path {
		return nil
	}
	return strings.Split(strings.TrimPrefix(dir, r.path+"/"), "/")
}

// skips reports whether a folder at the top of a repository holds its manual or its samples.
func (r repository) skips(dir string, files []skill.File) bool {
	inside := r.within(dir)
	if !r.shared && !r.published || len(inside) != 1 {
		return false
	}
	return sampleFolder().MatchString(inside[0]) || r.shared && manualFolder().MatchString(inside[0]) && !slices.ContainsFunc(files, func(f skill.File) bool {
		return f.Name == "SKILL.md" || strings.HasSuffix(f.Name, ".tests.yaml")
	})
}

// Doubted lists the files that are read as documents only for their text, so that their author can be told.
func (p Places) Doubted(ctx context.Context) (files []string) {
	sc := &scan{Places: p}
	found, _ := sc.walk(ctx, skill.FromUser) // Scan reports them
	for _, c := range found {
		if c.needs <= prompting && !documentName().MatchString(path.Base(c.File)) && sc.isDocument(c) && (c.tests == nil || !c.tests.inputs()[c.File]) {
			files = append(files, c.File)
		}
	}
	return files
}

// HoldsSamples reports whether a folder of the user's is that of a repository's templates or examples.
func (p Places) HoldsSamples(dir string) bool {
	return sampleFolder().MatchString(path.Base(dir)) && (&scan{Places: p}).repositoryOf(skill.Folder{Source: skill.FromUser, Path: dir}).skips(dir, nil)
}

// needs is the evidence that a file must show.
func (r repository) needs(at skill.Location, beside listing) evidence {
	if r.path == "" {
		return titled
	}
	name, inside := path.Base(at.File), r.within(path.Dir(at.File))
	isAside := slices.ContainsFunc(inside, func(dir string) bool {
		return sampleFolder().MatchString(dir) || manualFolder().MatchString(dir) || readingFolder().MatchString(dir)
	})
	isHome := slices.ContainsFunc(inside, skillsHome().MatchString)
	switch {
	case beside.has(path.Base(at.TestFiles()[0])):
		return titled
	case blankForm().MatchString(at.Command()+".") && (r.shared || r.published):
		return never
	case skill.NamedByFolder(name):
		// SKILLS.md is also the usual name for a list of skills.
		if isAside || name != "SKILL.md" && (inside == nil && (r.shared || r.gathers) || skillsHome().MatchString(path.Base(path.Dir(at.File)))) {
			return declared
		}
		return titled
	case isAside && !isHome:
		return certain
	case isAside, standardDocument().MatchString(name), r.shared && documentName().MatchString(name):
		return declared
	case r.shared && r.gathers && !isHome:
		return prompting
	case r.shared && !isHome, documentName().MatchString(name), r.gathers && inside == nil:
		return plain
	}
	return titled
}

// isDocument reads a file only if it needs evidence, or may be a test's input. One that cannot be read is listed, with the cause.
func (sc *scan) isDocument(c candidate) bool {
	isDocument, _ := sc.judge(c)
	return isDocument
}

// judge also tells whether the answer depends on the tests.
func (sc *scan) judge(c candidate) (isDocument, byTests bool) {
	if c.needs == titled && c.tests == nil || c.needs == never {
		return c.needs == never, false
	}
	data, err := readAtMost(sc.Of(c.Source), c.File, skill.MaxFileSize+1)
	if err != nil {
		return false, false
	}
	text, ok := textutil.Decode(data)
	if !ok {
		text = strings.ReplaceAll(string(data), "\r", "")
	}
	shown := evidenceIn(text)
	byTests = shown < declared && c.tests != nil
	if isDocument = shown < c.needs || byTests && c.tests.inputs()[c.File]; !isDocument {
		sc.judged.Store(c.Location, data)
	}
	return isDocument, byTests
}
