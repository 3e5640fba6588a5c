package template

import (
	"maps"
	"slices"

	"github.com/mitsuhiko/minijinja/minijinja-go/v2"

	"siyuan-copilot/wasm/internal/diag"
)

func (w *walker) expression(n node, as role) {
	if n.IsNil() {
		return
	}
	if w.depth++; w.depth > deepestNesting {
		w.report(n, tooComplex, nil)
	} else if hook := w.operands(n, as); hook != "" {
		n.replace(newFilter(hook, n))
	}
	w.depth--
}

// operands walks the parts of an expression, and returns the hook that its value must pass.
func (w *walker) operands(n node, as role) (hook string) {
	switch n.kind() {
	case "Const":
		if _, isText := n.constant().(string); isText && as.literal {
			return "safe"
		}
	case "Var":
		w.read(n, as)
	case "GetAttr":
		w.member(n.field("Expr"), n.field("Name").String(), as)
		w.partOfDate(n)
	case "GetItem":
		key, _ := n.field("SubscriptExpr").constant().(string)
		w.member(n.field("Expr"), key, as)
		w.expression(n.field("SubscriptExpr"), role{})
		return hookTick
	case "BinOp":
		return w.operation(n, as)
	case "IfExpr":
		w.tested(n.field("TestExpr"), func() { w.fields(n, as, "TrueExpr", "FalseExpr") })
	case "Filter":
		w.filter(n, as)
	case "Test":
		checkName[minijinja.TestFunc](w, n, "tests", unknownTest)
		w.fields(n, role{printed: as.printed}, "Expr")
		w.arguments(n, role{})
	case "Call":
		return w.method(n, as)
	case "UnaryOp":
		w.fields(n, role{printed: as.printed}, "Expr")
	case "Compare":
		w.fields(n, role{printed: as.printed}, "Expr")
		for _, comparison := range n.field("Ops").items() {
			w.fields(comparison, role{}, "Expr")
			comparison.field("Expr").replace(newFilter(hookTick, comparison.field("Expr")))
		}
	case "Slice":
		w.fields(n, role{printed: as.printed}, "Expr", "Start", "Stop", "Step")
		return hookValue
	case "List":
		w.each(n.field("Items"), role{})
		return hookValue
	case "Map":
		w.each(n.field("Keys"), role{})
		w.each(n.field("Values"), role{literal: as.literal})
		return hookValue
	}
	return ""
}

func (w *walker) fields(n node, as role, fields ...string) {
	for _, field := range fields {
		w.expression(n.field(field), as)
	}
}

func (w *walker) each(list node, as role) {
	for _, item := range list.items() {
		w.expression(item, as)
	}
}

func (w *walker) read(variable node, as role) {
	name := variable.field("ID").String()
	// A name set in one branch may still come from outside in another, so it counts as read.
	if _, seen := w.names.read[name]; !seen {
		w.names.read[name] = nil
	}
	if as.printed && w.bound[name] == 0 {
		offset, _ := w.source.original(variable.offset())
		w.names.printed = append(w.names.printed, use{name, offset})
	}
}

func (w *walker) member(owner node, member string, as role) {
	if owner.kind() == "Var" && member != "" {
		name := owner.field("ID").String()
		w.names.read[name] = append(w.names.read[name], member)
	}
	w.expression(owner, role{printed: as.printed})
}

// partOfDate gives today.year the meaning that it has in Python, although our dates are text.
func (w *walker) partOfDate(n node) {
	owner := n.field("Expr")
	pattern := map[string]string{"year": "YYYY", "month": "M", "day": "D", "hour": "H", "minute": "mm"}[n.field("Name").String()]
	if owner.kind() != "Var" || pattern == "" {
		return
	}
	if name := owner.field("ID").String(); (name == "today" || name == "now") && w.bound[name] == 0 {
		n.replace(newFilter("int", newFilter("date_format", owner, newConstant(pattern))))
	}
}

func (w *walker) operation(n node, as role) (hook string) {
	left, right := n.field("Left"), n.field("Right")
	switch operator := n.operator(); operator {
	case "or", "and":
		w.tested(left, func() { w.expression(right, as) })
		return ""
	case "+", "~", "*":
		w.fields(n, as, "Left", "Right")
		n.replace(newFilter(operator, left, right))
		return ""
	}
	w.fields(n, role{printed: as.printed}, "Left", "Right")
	return hookTick
}

func (w *walker) filter(n node, as role) {
	name := n.field("Name").String()
	checkName[minijinja.FilterFunc](w, n, "filters", unknownFilter)
	isFallback := name == "default" || name == "d"
	w.expression(n.field("Expr"), role{printed: as.printed && !isFallback})
	w.arguments(n, role{literal: as.literal && (isFallback || name == "join")})
}

// method turns x.name(...) into a filter, because the library has no methods on strings, lists and maps.
func (w *walker) method(n node, as role) (hook string) {
	callee := n.field("Expr")
	if callee.kind() != "GetAttr" || methods[callee.field("Name").String()] == nil {
		w.call(n)
		return hookValue
	}
	name, key := callee.field("Name").String(), ""
	if args := n.field("Args").items(); name == "get" && len(args) > 0 {
		key, _ = args[0].field("Value").constant().(string)
	}
	w.member(callee.field("Expr"), key, as)
	w.arguments(n, role{})
	filter := newFilter("."+name, callee.field("Expr"))
	filter.field("Args").appendAll(n.field("Args"))
	n.replace(filter)
	return ""
}

func (w *walker) call(n node) {
	w.expression(n.field("Expr"), role{})
	w.arguments(n, role{})
}

func (w *walker) arguments(n node, as role) {
	const spreadKinds = 2 // *args and **kwargs follow positional and keyword arguments
	for _, argument := range n.field("Args").items() {
		w.expression(argument.field("Value"), as)
		if argument.field("Kind").Int() >= spreadKinds {
			argument.field("Value").replace(newFilter(hookIterate, argument.field("Value")))
		}
	}
}

func checkName[F any](w *walker, n node, table string, unknown *diag.Kind) {
	choices := registered[F](environment(), table)
	if _, exists := choices[n.field("Name").String()]; !exists {
		w.report(n, unknown, slices.Sorted(maps.Keys(choices)))
	}
}

// report notes a problem at a node. With choices, the problem is the node's name.
func (w *walker) report(n node, kind *diag.Kind, choices []string) {
	offset, _ := w.source.original(n.offset())
	switch {
	case choices != nil && len(w.problems) < mostProblems:
		name := n.field("Name").String()
		w.problems = append(w.problems, suggest(kind.New(name).At(w.source.span, offset), name, choices))
	case len(w.problems) == 0:
		w.problems = append(w.problems, kind.New().At(w.source.span, offset))
	}
}
