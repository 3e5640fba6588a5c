// Package skills holds the bundled library.
package skills

import "embed"

// Bundled leaves out siyuan/, which teaches outside agents and is no skill of the plugin's.
//
//go:embed *.md
var Bundled embed.FS
