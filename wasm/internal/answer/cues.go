package answer

import "siyuan-copilot/wasm/internal/textutil"

const allOfWords = `(?:^|[^\d%])以上|上述|(?:^|[^平人日月年])均|都[由在要需得是归必于交定]|\b(?:both|all (?:of )?(?:the |our )?(?:\w+ )?(?:this|them|these|above|tasks|items|actions|work|deadlines|due))\b`

// clock is the time that a transcript has beside its speaker.
const clock = `\s*[\[(（【]?\d{1,2}[:：]\d\d(?:[:：]\d\d)?[\])）】]?\s*`

// The words by which one sentence of a note bears on another.
var (
	// several speaks of other tasks. allOf does so even in a sentence that is a task itself.
	several = textutil.Pattern(`(?i)` + allOfWords + `|以下|下列|如下|其余|剩[下余]|统一|全[部都]|一律|整体|这些|第.{1,5}[项条点件个]|(?:所有|全部|各|其他|[两三四几])[项件个条]?的?(?:事|任务|工作|待办|行动|遗留|项|件)|` +
		`\b(?:above|below|following|the rest|everything|these|items? #?\d|the (?:first|second|third|last) (?:one|item|task))\b`)
	allOf     = textutil.Pattern(`(?i)` + allOfWords)
	everyone  = textutil.Pattern(`(?i)大家|全体|全员|所有人|各位|每人|\b(?:everyone|everybody|all of us|all attendees)\b`)
	nobody    = textutil.Pattern(`(?i)有人|没人|无人|待定|谁|\b(?:someone|somebody|nobody|anyone|unassigned|tbd)\b`)
	assigns   = textutil.Pattern(`(?i)负责|责任人|我来|\b(?:will|needs to|has to|must)\b|['’]ll\b`)
	setsTerms = textutil.Pattern(`(?i)截止|期限|最[晚迟]|牵头|待办|任务|分工|\b(?:deadline|due|owns?|owner|in charge|action items|tasks)\b`)
	// followsUp answers a task, takes it on or changes it.
	followsUp = textutil.Pattern(`(?i)改[为到成由期在]|延[期到至后长]|推[迟到后]|顺延|提前|挪|调整[为到至]|换[成人]|转[给交]|交[给由]|接手|认领|协助|配合|最[晚迟]|^由|(?:^|[^其])[他她它]|我|` +
		`[这那][个件事项块]|[此该][事项任工]|好的|[:：]\s*(?:好|行|可以|嗯)|没问题|收到|` +
		`\b(?:it|this|that|he|she|they|i|me|sure|ok|okay|yes|will do|postponed?|moved?|push(?:ed)?|delayed|slip(?:s|ped)|extended|rescheduled|instead|new (?:date|deadline|owner)|` +
		`(?:takes?|took|taking|take) over|handed|(?:re)?assigned|volunteer(?:s|ed)|agreed|help)\b`)
	refersBack = textutil.Pattern(`(?i)^\||同上|同前|〃|同一|同样|同时|届时|当天|那天|然后|随后|[之完成好]后|接着|顺便|一并|一起|一块|并且|^并|还[要需得会负将]|也[要需得会由在是负]|(?:^|[^其])[他她它你]|[这那][个件事项]|` +
		`\b(?:he|she|they|it|you|also|too|as well|same|ditto|then)\b`)
	sameTime    = textutil.Pattern(`(?i)同|届时|[当那]天|\b(?:same|then)\b`)
	firstPerson = textutil.Pattern(`我(?:[^们]|$)|\bI\b`)
	rollCall    = textutil.Pattern(`(?i)^[^:：]{0,12}(?:参会|与会|出席|列席|缺席|参加人|参与人|attendees|attending|participants|absent|\bpresent\b)(?:[^:：]{0,12}[:：]|[人员者名单)）]*$)`)
	nextMeeting = textutil.Pattern(`(?i)下次(?:会议|例会|周会|开会)|\bnext (?:meeting|sync|call)\b`)

	labelled = textutil.Pattern(`^(?:` + clock + `)?([^:：，,。]{1,30}?)(?:` + clock + `)?[:：]`)
	// opener is a word or two that only lead into a sentence, as "After that," does.
	opener      = textutil.Pattern(`^(?:\p{Han}{1,3}|\w+(?: \w+)?)[,，]`)
	leadingVerb = textutil.Pattern(`^(?:\p{Han}{2}|\S+ )`)
	clauseMark  = textutil.Pattern(`[,，;；。:：|()（）]|\.$| -+ `)
	// fieldWords only say that a value is the owner, the deadline or the urgency.
	fieldWords = textutil.Pattern(`(?i)负责人?|责任人|[执跟主][行进持]人?|[汇记发][报录言]人|牵头|结论|最[晚迟]|落实|处理|截止|完成|闭环|交付|提交|期限|时间|日期|优先级|紧急程度|预计|计划|要求|务必|必须|需要?|[之以]?[前内]|[由请在于来做的是为和与交]|` +
		`\b(?:own(?:er|ers|s|ed)|assignee|responsible|lead|dri|who|when|due|deadline|date|eta|target|priority|done|handles?|by|before|until|at|[ap]m)\b|\d+(?:[:./-]\d+)*`)
)
