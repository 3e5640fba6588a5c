// Package skills holds the bundled library.
package skills

import "embed"

// Bundled leaves out tests and recordings, and siyuan/, which teaches outside agents and is no skill of the plugin's.
//
//go:embed *.md business-analysis-report/SKILLS.md business-analysis-report/tools
var Bundled embed.FS
