package diag

// Severity says whether a diagnostic stops the work.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Text is one sentence in both of the product's languages.
type Text struct {
	En string `json:"en"`
	Zh string `json:"zh"`
}

// Diagnostic is every problem or notice that a user reads.
type Diagnostic struct {
	Severity  Severity `json:"severity"`
	Code      string   `json:"code"`
	Message   string   `json:"message"`
	MessageZh string   `json:"messageZh"`
	// Fix says what to do about it.
	Fix  Text   `json:"fix,omitzero"`
	File string `json:"file,omitempty"`
	// Line and Column count from 1 at the top of the file; Column counts characters.
	Line       int    `json:"line"`
	Column     int    `json:"column"`
	SourceLine string `json:"sourceLine,omitempty"`
	// FixedLine is SourceLine with the problem mended, when that is certain enough for a quick fix.
	FixedLine string `json:"fixedLine,omitempty"`
}
