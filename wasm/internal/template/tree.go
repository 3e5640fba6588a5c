package template

import (
	"reflect"
	"sync"

	"github.com/mitsuhiko/minijinja/minijinja-go/v2"
)

// The library offers no hook on operators, loops or method calls, and keeps its syntax tree private.
// This file is the one place that reaches in. It is tied to the pinned version, and the tests of the
// limits fail if an upgrade moves anything.

// node is a pointer to one of the library's syntax nodes, or an interface that holds one.
type node struct{ reflect.Value }

func private(pointer reflect.Value, name string) reflect.Value {
	field := pointer.Elem().FieldByName(name)
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// registered returns one of the environment's own tables: filters, tests or functions.
func registered[F any](env *minijinja.Environment, table string) map[string]F {
	return private(reflect.ValueOf(env), table).Interface().(map[string]F)
}

func syntaxTree(t *minijinja.Template) node {
	return node{private(private(reflect.ValueOf(t), "compiled"), "ast")}
}

func (n node) pointer() reflect.Value {
	if n.Kind() == reflect.Interface {
		return n.Elem()
	}
	return n.Value
}

func (n node) kind() string {
	if n.IsNil() {
		return ""
	}
	return n.pointer().Type().Elem().Name()
}

func (n node) field(name string) node { return node{reflect.Indirect(n.pointer()).FieldByName(name)} }

func (n node) offset() int { return int(n.field("span").FieldByName("StartOffset").Uint()) }

func (n node) items() []node {
	items := make([]node, n.Len())
	for i := range items {
		items[i] = node{n.Index(i)}
	}
	return items
}

// constant returns the value of a literal, or nil.
func (n node) constant() any {
	if n.kind() != "Const" {
		return nil
	}
	return n.field("Value").Interface()
}

type specimens struct {
	print, filter, constant reflect.Type
	operators               map[int64]string
}

// specimen learns the library's node types and operator codes from a template that has one of each.
var specimen = sync.OnceValue(func() specimens {
	t, _ := minijinja.EmptyEnvironment().TemplateFromString("{{ 0|f }}{{ [a + a, a * a, a ~ a, a or a, a and a] }}")
	prints := syntaxTree(t).field("Children").items()
	filter := prints[0].field("Expr")
	s := specimens{prints[0].pointer().Type(), filter.pointer().Type(), filter.field("Expr").pointer().Type(), map[int64]string{}}
	for i, operation := range prints[1].field("Expr").field("Items").items() {
		s.operators[operation.field("Op").Int()] = []string{"+", "*", "~", "or", "and"}[i]
	}
	return s
})

func (n node) operator() string { return specimen().operators[n.field("Op").Int()] }

func newConstant(v any) node {
	n := node{reflect.New(specimen().constant.Elem())}
	n.field("Value").Set(reflect.ValueOf(v))
	return n
}

func newPrint(expression node) node {
	n := node{reflect.New(specimen().print.Elem())}
	n.field("Expr").Set(expression.pointer())
	return n
}

// newFilter makes subject|name(args...).
func newFilter(name string, subject node, args ...node) node {
	n := node{reflect.New(specimen().filter.Elem())}
	n.field("Name").SetString(name)
	n.field("Expr").Set(subject.pointer())
	list := n.field("Args")
	list.Set(reflect.MakeSlice(list.Type(), len(args), len(args)))
	for i, arg := range list.items() {
		arg.field("Value").Set(args[i].pointer())
	}
	return n
}

func (n node) prepend(item node) {
	n.Set(reflect.AppendSlice(reflect.Append(reflect.Zero(n.Type()), item.pointer()), n.Value))
}

func (n node) appendAll(items node) { n.Set(reflect.AppendSlice(n.Value, items.Value)) }

func (n node) replace(with node) { n.Set(with.pointer()) }
