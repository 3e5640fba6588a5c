package template

import (
	"context"
	"math"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/mitsuhiko/minijinja/minijinja-go/v2/value"

	"siyuan-copilot/wasm/internal/dates"
)

// In wasm nothing can interrupt a render, so it checks its own limits at every step that can repeat or grow.
const (
	maxDuration = 2 * time.Second
	maxSize     = 4 << 20
	// maxWritten is larger than maxSize because a macro's text is written again by each caller.
	maxWritten = 4 * maxSize
	// maxAllocated counts every value made, freed or not.
	maxAllocated = 128 << 20
	// maxFrames is well inside a browser's stack.
	maxFrames = 1500
	itemSize  = 16
)

// The hooks are filters with names that no template can spell.
const (
	hookAt      = "@at"      // notes the place in the source
	hookSecond  = "@second"  // returns its argument, which is evaluated after its subject
	hookTick    = "@tick"    // checks the time
	hookBody    = "@body"    // counts the literal text of a body
	hookValue   = "@value"   // weighs a new value
	hookIterate = "@iterate" // counts the items that iterating makes
	hookRecurse = "@recurse" // checks the depth of the stack
	hookCode    = "@code"    // prints a value inside code
)

type renderingKey struct{}

// rendering is the state of one render.
type rendering struct {
	reckoning dates.Reckoning
	ctx       context.Context
	now       time.Time
	markdown  bool
	started   time.Time
	offset    int
	written   int
	allocated float64
}

func renderingOf(state interface{ Context() context.Context }) *rendering {
	return state.Context().Value(renderingKey{}).(*rendering)
}

var hooks = map[string]func(r *rendering, v value.Value, args []value.Value) value.Value{
	hookAt: func(r *rendering, v value.Value, _ []value.Value) value.Value {
		r.offset = int(numberOf(v))
		return v
	},
	hookSecond: func(_ *rendering, _ value.Value, args []value.Value) value.Value { return args[0] },
	hookTick:   func(_ *rendering, v value.Value, _ []value.Value) value.Value { return v },
	hookBody: func(r *rendering, v value.Value, _ []value.Value) value.Value {
		r.write(int(numberOf(v)))
		return value.Undefined()
	},
	hookValue: func(r *rendering, v value.Value, _ []value.Value) value.Value {
		r.weigh(v)
		return v
	},
	hookIterate: func(r *rendering, v value.Value, _ []value.Value) value.Value {
		r.allocate(itemSize * lengthOf(v))
		return v
	},
	hookRecurse: func(*rendering, value.Value, []value.Value) value.Value {
		if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
			panic(tooDeep.New())
		}
		return value.Undefined()
	},
	hookCode: asCode,
}

func (r *rendering) tick() {
	if err := r.ctx.Err(); err != nil {
		panic(err)
	}
	if time.Since(r.started) > maxDuration {
		panic(tooSlow.New())
	}
}

func (r *rendering) write(size int) {
	if r.written += size; r.written > maxWritten {
		panic(tooLarge.New())
	}
}

// Sizes are floats so that a product of two cannot overflow.
func (r *rendering) fit(size float64) {
	if size > maxSize {
		panic(tooLarge.New())
	}
}

func (r *rendering) allocate(size float64) {
	if r.allocated += size; r.allocated > maxAllocated {
		panic(tooSlow.New())
	}
}

// weigh counts a shared part each time it occurs, as printing the value would.
func (r *rendering) weigh(values ...value.Value) {
	var size, items float64
	var add func(v value.Value, depth int)
	add = func(v value.Value, depth int) {
		if items++; depth > deepestNesting {
			panic(tooDeep.New())
		}
		if text, ok := v.AsString(); ok {
			size += float64(len(text))
		} else if members, ok := v.AsMap(); ok {
			for name, member := range members {
				size += float64(len(name))
				add(member, depth+1)
			}
		} else if v.Kind() == value.KindSeq || v.Kind() == value.KindIterable {
			for _, item := range v.Iter() {
				add(item, depth+1)
			}
		}
		r.fit(size + items - 1)
	}
	for _, v := range values {
		add(v, 0)
	}
	r.allocate(size + itemSize*items)
}

// foresee refuses a filter whose arguments would have it build too much before its result can be weighed.
func (r *rendering) foresee(filter string, subject value.Value, args []value.Value) {
	text, _ := subject.AsString()
	var largest, texts float64
	for _, arg := range args {
		largest = max(largest, math.Abs(numberOf(arg)))
		if s, ok := arg.AsString(); ok {
			texts += float64(len(s))
		}
	}
	switch filter {
	case "*":
		r.fit(lengthOf(subject)*largest + lengthOf(args[0])*numberOf(subject))
	case "replace":
		if len(args) > 1 {
			old, _ := args[0].AsString()
			r.fit(float64(strings.Count(text, old)) * (lengthOf(args[1]) - float64(len(old))))
		}
	case "join":
		r.fit(lengthOf(subject) * texts)
	case "indent":
		r.fit(float64(strings.Count(text, "\n")+1) * (largest + texts))
	case "tojson", "pprint":
		r.fit(indentation(subject, 1) * max(largest+texts, 1))
	case "batch", "slice", "round":
		r.fit(largest * itemSize)
	case "format":
		r.fit(widths(text))
		r.fit(float64(strings.Count(text, "%(")) * lengthOf(value.FromString(value.FromSlice(args).String())))
	case "trim", "sort", "groupby", "map", "unique", "min", "max", "sum", "selectattr", "rejectattr":
		if lengthOf(subject)*texts > maxAllocated { // Each item is compared with all of the argument.
			panic(tooSlow.New())
		}
	}
}

// indentation sums the depths of the lines of a value that is printed one item a line.
func indentation(v value.Value, depth float64) float64 {
	sum := depth
	members, _ := v.AsMap()
	for _, member := range members {
		sum += indentation(member, depth+1)
	}
	items, _ := v.AsSlice()
	for _, item := range items {
		sum += indentation(item, depth+1)
	}
	return sum
}

// widths sums the widths and precisions in a printf format.
func widths(format string) (sum float64) {
	for _, verb := range strings.Split(format, "%")[1:] {
		if strings.HasPrefix(verb, "(") {
			_, verb, _ = strings.Cut(verb, ")")
		}
		flags := verb[:len(verb)-len(strings.TrimLeft(verb, "0123456789.-+ #"))]
		for _, digits := range strings.FieldsFunc(flags, func(r rune) bool { return r < '0' }) {
			width, _ := strconv.ParseFloat(digits, 64)
			sum += width
		}
	}
	return sum
}

func numberOf(v value.Value) float64 {
	number, _ := v.AsFloat()
	return number
}

// lengthOf counts a string's bytes, or a collection's items.
func lengthOf(v value.Value) float64 {
	if text, ok := v.AsString(); ok {
		return float64(len(text))
	}
	length, _ := v.Len()
	return float64(length)
}
