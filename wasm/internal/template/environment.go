package template

import (
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/mitsuhiko/minijinja/minijinja-go/v2"
	"github.com/mitsuhiko/minijinja/minijinja-go/v2/syntax"
	"github.com/mitsuhiko/minijinja/minijinja-go/v2/value"
)

type keywords = map[string]value.Value

var environment = sync.OnceValue(func() *minijinja.Environment {
	env := minijinja.NewEnvironment()
	env.SetWhitespace(syntax.WhitespaceConfig{KeepTrailingNewline: true})
	// A step that was skipped has no data, and steps.a.data.risks must then be empty, not an error.
	env.SetUndefinedBehavior(minijinja.UndefinedChainable)
	// With a mode set, the library's filters keep track of which strings are Markdown already.
	env.SetAutoEscapeFunc(func(string) minijinja.AutoEscape { return minijinja.AutoEscapeCustom("markdown") })
	env.SetFormatter(format)
	addFilters(env)
	addFunctions(env)
	for name, test := range registered[minijinja.TestFunc](env, "tests") {
		env.AddTest(name, func(state minijinja.TestState, v value.Value, args []value.Value) (bool, error) {
			renderingOf(state).tick()
			return test(state, v, args)
		})
	}
	return env
})

func addFilters(env *minijinja.Environment) {
	filters := registered[minijinja.FilterFunc](env, "filters")
	maps.Copy(filters, ownFilters)
	for name, method := range methods {
		filters["."+name] = method
	}
	for name, filter := range filters {
		filters[name] = limited(name, filter)
	}
	for name, hook := range hooks {
		filters[name] = func(state minijinja.FilterState, v value.Value, args []value.Value, _ keywords) (value.Value, error) {
			r := renderingOf(state)
			r.tick()
			return hook(r, v, args), nil
		}
	}
}

func limited(name string, filter minijinja.FilterFunc) minijinja.FilterFunc {
	// These return a value that exists already. Weighing it in each round of a loop would be quadratic.
	passesOn := slices.Contains([]string{"default", "d", "first", "last", "attr", ".get", "safe"}, name)
	return func(state minijinja.FilterState, v value.Value, args []value.Value, kwargs keywords) (value.Value, error) {
		r := renderingOf(state)
		r.tick()
		if passesOn {
			return filter(state, v, args, kwargs)
		}
		all := slices.AppendSeq(slices.Clip(args), maps.Values(kwargs))
		r.weigh(all...)
		r.foresee(name, v, all)
		result, err := filter(state, v, args, kwargs)
		// The library's filters give a nil slice for no items, which its own loop then refuses.
		if result.Kind() == value.KindSeq && result.Iter() == nil {
			result = value.FromSlice([]value.Value{})
		}
		r.weigh(result)
		return result, err
	}
}

func addFunctions(env *minijinja.Environment) {
	functions := registered[minijinja.FunctionFunc](env, "functions")
	delete(functions, "debug")
	delete(functions, "lipsum")
	functions["namespace"] = newNamespace
	for name, function := range functions {
		functions[name] = func(state *minijinja.State, args []value.Value, kwargs keywords) (value.Value, error) {
			renderingOf(state).weigh(slices.AppendSeq(slices.Clip(args), maps.Values(kwargs))...)
			if name == "range" {
				checkRange(args)
			}
			return function(state, args, kwargs)
		}
	}
}

// checkRange comes first because the library's own count overflows, and then it never stops.
func checkRange(args []value.Value) {
	const mostItems, largestBound = 100_000, 1 << 53
	bounds := []float64{0, 0, 1}
	for i, arg := range args[:min(len(args), len(bounds))] {
		if bounds[i] = numberOf(arg); math.Abs(bounds[i]) > largestBound {
			panic(longRange.New())
		}
	}
	if len(args) == 1 {
		bounds[0], bounds[1] = 0, bounds[0]
	}
	if bounds[2] != 0 && (bounds[1]-bounds[0])/bounds[2] > mostItems {
		panic(longRange.New())
	}
}

// namespace replaces the library's, which can be made to hold itself and then prints without end.
type namespace struct{ members keywords }

func newNamespace(_ *minijinja.State, args []value.Value, kwargs keywords) (value.Value, error) {
	members := keywords{}
	for _, arg := range args {
		given, _ := arg.AsMap()
		maps.Copy(members, given)
	}
	maps.Copy(members, kwargs)
	return value.FromObject(&namespace{members}), nil
}

func (n *namespace) GetAttr(name string) value.Value    { return value.FromMap(n.members).GetAttr(name) }
func (n *namespace) SetAttr(name string, v value.Value) { n.members[name] = v }
func (n *namespace) String() string                     { return "<namespace>" }
