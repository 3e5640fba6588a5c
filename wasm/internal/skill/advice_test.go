package skill_test

import "testing"

func TestTheUsagesWordOnModelsIsSetApart(t *testing.T) {
	for paragraph, want := range map[string]bool{
		"It needs a stronger model than most laptops run.":  true,
		"Use a model of 7B or more.\nOthers write bad SQL.": true,
		"Small models often leave a sentence out.":          true,
		"需要比2B更强的模型。":                                       true,
		"建议使用7B以上的模型。":                                      true,
		"The level is the model's judgement.":               false,
		"It makes the wording stronger.":                    false,
		"由大模型给出等级。":                                         false,
	} {
		advice := loadText("a.md", "---\nname: A\n---\n<!-- usage -->\nRun it.\n\n"+paragraph+"\n\nOr not.\n<!-- prompt -->\nHi").ModelAdvice
		if got := advice != nil; got != want || got && (advice.En != paragraph || advice.Zh != paragraph) {
			t.Errorf("%q: got %v", paragraph, advice)
		}
	}
}

func TestAdviceInOneLanguageIsShownInBoth(t *testing.T) {
	const advice = "It needs a stronger model."
	s := loadText("a.md", "---\nname: A\nzh: {usage: 直接运行。}\n---\n<!-- usage -->\n"+advice+"\n<!-- prompt -->\nHi")
	if s.ModelAdvice == nil || s.ModelAdvice.Zh != advice {
		t.Errorf("got %v", s.ModelAdvice)
	}
}
