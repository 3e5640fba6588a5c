package run

// Passage is what a skill's search found, as the model gets it.
type Passage struct {
	// Number is 0 until it is sent.
	Number  int    `json:"number,omitempty"`
	ID      string `json:"id"`
	NoteID  string `json:"noteId"`
	Title   string `json:"title"`
	Path    string `json:"path,omitempty"`
	Heading string `json:"heading,omitempty"`
	// Date is as 2026-12-31, or empty.
	Date   string   `json:"date,omitempty"`
	Text   string   `json:"text"`
	Blocks []string `json:"blocks,omitempty"`
	Own    bool     `json:"own,omitempty"`
}
