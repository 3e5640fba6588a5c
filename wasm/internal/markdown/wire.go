package markdown

// Drawing is a formula, whose kind is "math", or a diagram, whose kind is its language.
type Drawing struct {
	Kind   string `json:"kind"`
	Source string `json:"source"`
}
