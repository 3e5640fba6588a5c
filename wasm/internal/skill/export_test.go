package skill

// The tests load skills through package library, which imports this one, so they stand outside it.
const (
	MaxFrontmatterItems = maxFrontmatterItems
	MaxParams           = maxParams
	MaxSteps            = maxSteps
	MaxTools            = maxTools
)

var (
	IsBlank, IsChinese                 = isBlank, isChinese
	MoreProblems, HugePrompt, NoPrompt = moreProblems, hugePrompt, noPrompt
)
