package script

// Order is one thing for a sandbox to do: load a Program, or advance it by an Input.
type Order struct {
	// ID tells apart the scripts of one request.
	ID      int      `json:"id"`
	Program *Program `json:"program,omitempty"`
	// Input is JSON for the prelude's advance.
	Input string `json:"input,omitempty"`
	// Park keeps the sandbox, under this key, for a later request. Take gives the ID the one that is kept under this key.
	Park string `json:"park,omitempty"`
	Take string `json:"take,omitempty"`
	// End discards the sandbox, also in the middle of another order.
	End bool `json:"end,omitempty"`
}

// Program is what a sandbox compiles. Loading it runs none of the script.
type Program struct {
	Prelude string `json:"prelude"`
	// Name is what stack traces must call the script.
	Name       string `json:"name"`
	Source     string `json:"source"`
	TypeScript bool   `json:"typeScript"`
}

// Report answers an Order.
type Report struct {
	Logs []string `json:"logs,omitempty"`
	// State is JSON from the prelude's report.
	State string `json:"state,omitempty"`
	Fault *Fault `json:"fault,omitempty"`
	// Taken answers a Take.
	Taken bool `json:"taken,omitempty"`
}

// Message is what a sandbox sends while at work: any number of console lines, then one Report.
type Message struct {
	Log    string  `json:"log,omitempty"`
	Report *Report `json:"report,omitempty"`
}

// FaultKind is why a script could not go on.
type FaultKind string

// The kinds of fault.
const (
	FaultSyntax    FaultKind = "syntax"
	FaultThrew     FaultKind = "threw"
	FaultImport    FaultKind = "import"
	FaultNoExport  FaultKind = "no-export"
	FaultResult    FaultKind = "result"
	FaultMemory    FaultKind = "memory"
	FaultRecursion FaultKind = "recursion"
	FaultSandbox   FaultKind = "sandbox"
)

// Fault ends a script.
type Fault struct {
	Kind    FaultKind `json:"kind"`
	Message string    `json:"message,omitempty"`
	// Stack is any text in which the first NAME:LINE, by the Program's Name, is the place of the fault.
	Stack string `json:"stack,omitempty"`
}
