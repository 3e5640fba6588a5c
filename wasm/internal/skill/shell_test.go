package skill_test

import (
	"strings"
	"testing"
)

func TestTheShellWarningIsForCommandsToRunAndNotForExamples(t *testing.T) {
	const commands, python = "\n'''bash\nmake all\n'''\n", "\n'''python\nprint(1)\n'''\n"
	for _, c := range []struct {
		description, body string
		warns             bool
	}{
		{"", "Convert it with scripts/convert.py.", true},
		{"", "'''\npython3 fill.py form.pdf\n'''", true},
		{"", "The changes: !'git diff'", true},
		{"", "If it is missing, run 'pip install lxml' first.", true},
		{"", "Before you answer, run the checks:\n" + commands, true},
		{"", "Execute this:" + python, true},
		{"", "请先运行下面的命令：" + commands, true},
		{"", "## Step 2: Build\nFrom the root:" + commands, true},
		{"", "## 第二步 构建" + commands, true},
		{"", "1. Build the site:" + commands, true},
		{"Reads feeds with the feedy CLI", "List them:" + commands, true},

		{"", "Prefer small functions:" + python, false},
		{"", "## Step 1: Write the function" + python, false},
		{"", "## Quick start" + commands, false},
		{"", "### 1. Installation" + commands, false},
		{"", "A dry run looks like this:" + commands, false},
		{"", "运行时的配置示例：" + commands, false},
		{"", "Run your eye over the text.\n\n## Examples" + commands, false},
		{"", "A README often says 'npm install thing'.", false},
		{"", "'''yaml\nscript: sh ./scripts/deploy.sh\n'''", false},
		{"", "A template:\n''''markdown\nRun this:" + commands + "''''", false},
		{"", "'''bash\n# Run this\n'''" + commands, false},
	} {
		s := loadText("a/SKILL.md", "---\nname: a\ndescription: "+c.description+"\n---\n"+strings.ReplaceAll(c.body, "'", "`"))
		if strings.Contains(codes(s.Diagnostics), "needs-shell") != c.warns {
			t.Errorf("%q: want a warning: %v\n%s", c.body, c.warns, s.Diagnostics.Report())
		}
	}
}
