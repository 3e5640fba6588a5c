package run

// An earlier report may set its projects exactly as it sets its sections.

import (
	"cmp"
	"slices"

	"siyuan-copilot/wasm/internal/textutil"
)

var (
	// standingWords name the sections of no kind that reports commonly have.
	standingWords = textutil.Pattern(`心得|体会|感[悟想受]|收获|思考|反[思馈]|复盘|学习|成长|经验|教训|不足|改进|措施|亮点|建议|意见|想法|备注|说明|补充|附[件录]|概[述览况]|摘要|小结|` +
		`考勤|[请休]假|加班|出差|工时|数据|指标|业绩|关键|核心|个人|团队|日常|会议|培训|分享|资源|求|项目|` +
		`\b(?:lessons?|learn\w*|notes?|remarks?|comments?|thoughts|reflections?|ideas?|suggestions?|feedback|questions?|asks|decisions?|summary|overview|` +
		`metrics?|kpis?|okrs?|numbers|lowlights?|kudos|thanks|time off|meetings?|misc\w*|status|updates?|team|projects?)\b`)
	projectName = textutil.Pattern(`(?i)(?:项目|系统|平台|模块|专项|工程|小程序|\b(?:project|system|platform|app))\PL*$`)
	numbered    = textutil.Pattern(`(?i)(?:项目|project) ?[一二三四五六七八九\da]$`)
	// placeholder matches a line that only holds a section's place.
	placeholder = textutil.Pattern(`(?i)^(?:暂?无|none|n/a|[(（].*[)）])?\PL*$`)
)

// isStanding takes a heading less the words of every kind.
func isStanding(heading, subject string) bool {
	return subjectless().ReplaceAllString(standingWords().ReplaceAllString(subject, ""), "") == "" && !numbered().MatchString(heading)
}

// withoutProjects drops the headings that the note shows to be projects, and makes those optional that may be.
// One with nothing written below it is there to be filled in, and stays.
func withoutProjects(all []section) (sections []section) {
	count, generalKinds, kept := map[string]int{}, map[string]bool{}, map[string]bool{}
	for _, s := range all {
		count[s.heading]++
		generalKinds[s.kind] = generalKinds[s.kind] || s.isGeneral
	}
	first := slices.IndexFunc(all, func(s section) bool { return s.isGeneral })
	// Where the first section has no words of its own, those that follow a bare one are its parts.
	hasParts := first >= 0 && !all[first].isFilled
	var isPart, isMerged bool
	for i, s := range all {
		end := i + 1
		for end < len(all) && all[end].level > s.level {
			end++
		}
		below := all[i+1 : end]
		if s.isStanding || !slices.ContainsFunc(all[i:end], func(s section) bool { return s.isFilled }) {
			isPart = hasParts && s.isGeneral && !s.isFilled && len(below) == 0
			if !isMerged || !kept[s.heading] {
				sections, kept[s.heading] = append(sections, s), true
			}
			continue
		}
		if generalKinds[s.kind] {
			s.kind = ""
		}
		// Sections that come again under each heading are the report's own.
		repeats := s.kind == "" && slices.ContainsFunc(below, func(s section) bool { return s.isGeneral && count[s.heading] > 1 })
		recurs := first >= 0 && count[s.heading] > count[all[first].heading]
		if repeats || first >= 0 && (s.kind == "" && (isPart || recurs) || projectName().MatchString(s.heading)) {
			if isMerged = isMerged || repeats; sections != nil {
				sections[len(sections)-1].marker = cmp.Or(sections[len(sections)-1].marker, s.marker)
			}
			continue
		}
		s.isOptional = s.kind == "" && !slices.ContainsFunc(below, func(s section) bool { return s.isStanding || s.kind != "" })
		sections = append(sections, s)
	}
	return sections
}
