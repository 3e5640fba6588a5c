// Package skills holds the bundled library.
package skills

import "embed"

// Bundled holds the tests too, for the Studio to run. It leaves out recordings, and siyuan/, which teaches outside agents and is no skill of the plugin's.
//
//go:embed *.md *.tests.yaml samples tools business-analysis-report/SKILLS.md business-analysis-report/tests.yaml business-analysis-report/tools
var Bundled embed.FS
