package template

import (
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

// names is what a template reads from outside.
type names struct {
	read    map[string][]string // variable to its constant members
	printed []use               // with no fallback
}

type use struct {
	name   string
	offset int
}

// role is what becomes of an expression's value.
type role struct {
	printed bool // it reaches the output, if only through a filter
	literal bool // it reaches the output as it is, so a string literal here is the author's Markdown
}

// walker goes over a syntax tree once. It notes the names used, and routes whatever could
// take time or memory through the hooks in limits.go.
type walker struct {
	source   *source
	names    names
	bound    map[string]int // names that the template defines, or has tested
	scope    []string
	depth    int
	problems diag.List
}

func (w *walker) body(statements node) {
	literalBytes := 0
	for _, statement := range statements.items() {
		if statement.kind() == "EmitRaw" {
			literalBytes += statement.field("Raw").Len()
		}
		w.statement(statement)
	}
	statements.prepend(newPrint(newFilter(hookBody, newConstant(int64(literalBytes)))))
}

// scoped walks a body whose definitions end with it.
func (w *walker) scoped(walk func()) {
	outer := len(w.scope)
	walk()
	for _, name := range w.scope[outer:] {
		w.bound[name]--
	}
	w.scope = w.scope[:outer]
}

func (w *walker) define(name string) {
	w.bound[name]++
	w.scope = append(w.scope, name)
}

func (w *walker) assign(target node) {
	switch target.kind() {
	case "Var":
		w.define(target.field("ID").String())
	case "List":
		for _, item := range target.field("Items").items() {
			w.assign(item)
		}
	}
}

func (w *walker) statement(n node) {
	switch n.kind() {
	case "EmitExpr":
		expression := n.field("Expr")
		_, tag := w.source.original(n.offset())
		w.located(expression, role{printed: true, literal: true})
		if tag.place != inText {
			expression.replace(newFilter(hookCode, expression, newConstant(int64(tag.place))))
		}
	case "ForLoop":
		w.loop(n)
	case "IfCond":
		w.tested(n.field("Expr"), func() {
			w.body(n.field("TrueBody"))
			w.body(n.field("FalseBody"))
		})
	case "Set":
		w.located(n.field("Expr"), role{})
		w.assign(n.field("Target"))
	case "SetBlock":
		w.body(n.field("Body"))
		w.expression(n.field("Filter"), role{})
		if n.field("Filter").IsNil() { // What the block printed is escaped already.
			n.field("Filter").replace(newFilter("safe", newConstant("")))
		}
		w.assign(n.field("Target"))
	case "WithBlock":
		w.scoped(func() {
			for _, assignment := range n.field("Assignments").items() {
				w.located(assignment.field("Value"), role{})
				w.assign(assignment.field("Target"))
			}
			w.body(n.field("Body"))
		})
	case "FilterBlock":
		w.expression(n.field("Filter"), role{})
		w.body(n.field("Body"))
	case "AutoEscape":
		w.located(n.field("Enabled"), role{})
		w.body(n.field("Body"))
	case "Macro":
		w.define(n.field("Name").String())
		w.macro(n)
	case "CallBlock":
		w.call(n.field("Call"))
		w.macro(n.field("MacroDecl"))
	case "Do":
		w.call(n.field("Call"))
	}
}

func (w *walker) loop(n node) {
	items := n.field("Iter")
	w.located(items, role{printed: true})
	items.replace(newFilter(hookIterate, items))
	w.scoped(func() {
		w.define("loop")
		w.assign(n.field("Target"))
		w.located(n.field("FilterExpr"), role{})
		w.body(n.field("Body"))
	})
	w.body(n.field("ElseBody"))
	if n.field("Recursive").Bool() {
		n.field("Body").prepend(newPrint(newFilter(hookRecurse, newConstant(""))))
	}
}

func (w *walker) macro(n node) {
	w.scoped(func() {
		w.define("caller")
		for _, argument := range n.field("Args").items() {
			w.assign(argument)
		}
		for _, fallback := range n.field("Defaults").items() {
			w.located(fallback, role{})
			// A default can call its own macro before the body's check is reached.
			fallback.replace(newFilter(hookSecond, newFilter(hookRecurse, newConstant("")), fallback))
		}
		w.body(n.field("Body"))
	})
	n.field("Body").prepend(newPrint(newFilter(hookRecurse, newConstant(""))))
}

// tested walks a condition and what it guards. Printing a name after testing it is no mistake.
func (w *walker) tested(condition node, guarded func()) {
	start := len(w.names.printed)
	w.located(condition, role{printed: true})
	tested := map[string]bool{}
	for _, use := range w.names.printed[start:] {
		tested[use.name] = true
	}
	guarded()
	kept := slices.DeleteFunc(w.names.printed[start:], func(u use) bool { return tested[u.name] })
	w.names.printed = w.names.printed[:start+len(kept)]
}

// located walks an expression, and has the render note its place first, for an error in it.
func (w *walker) located(n node, as role) {
	if n.IsNil() {
		return
	}
	_, tag := w.source.original(n.offset())
	w.expression(n, as)
	n.replace(newFilter(hookSecond, newFilter(hookAt, newConstant(int64(tag.start))), n))
}
