package note

import "siyuan-copilot/wasm/internal/markdown"

// TypedOver is true of a block that has the marks of a skill's output, but no longer says what the skill wrote.
func TypedOver(dom string) bool {
	root, err := parse(dom)
	if err != nil {
		return false
	}
	blocks := blocksIn(root)
	return len(blocks) == 1 && get(blocks[0], markdown.OutputAttribute) != "" && !isOutput(blocks[0])
}
