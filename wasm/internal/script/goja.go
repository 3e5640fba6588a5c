//go:build !js

package script

import (
	"errors"
	"fmt"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
	esbuild "github.com/evanw/esbuild/pkg/api"
)

const maxCallDepth = 5000

// machine is one script in goja.
type machine struct {
	vm      *goja.Runtime
	log     func(line string)
	prelude *goja.Object
}

func newMachine(log func(line string)) *machine {
	vm := goja.New()
	vm.SetMaxCallStackSize(maxCallDepth)
	// Otherwise a sourceMappingURL comment in eval'd code makes goja read that file.
	vm.SetParserOptions(parser.WithDisableSourceMaps)
	return &machine{vm: vm, log: log}
}

func (m *machine) obey(order Order) Report {
	if order.Program != nil {
		return Report{Fault: m.load(order.Program)}
	}
	// goja lets promises settle before a call returns.
	if _, err := m.call(m.prelude.Get("advance"), m.vm.ToValue(order.Input)); err != nil {
		return Report{Fault: faultOf(err)}
	}
	state, err := m.call(m.prelude.Get("report"))
	if err != nil {
		return Report{Fault: faultOf(err)}
	}
	return Report{State: state.String()}
}

func (m *machine) load(program *Program) *Fault {
	compiled, fault := compile(program)
	if fault != nil {
		return fault
	}
	factory, err := m.vm.RunProgram(compiled)
	if err != nil {
		return faultOf(err)
	}
	setUp, err := m.vm.RunScript("prelude", program.Prelude)
	if err != nil {
		return faultOf(err)
	}
	controls, err := m.call(setUp, m.vm.ToValue(m.log), factory)
	if err != nil {
		return faultOf(err)
	}
	m.prelude = controls.ToObject(m.vm)
	return nil
}

func (m *machine) call(function goja.Value, arguments ...goja.Value) (goja.Value, error) {
	callable, _ := goja.AssertFunction(function)
	return callable(goja.Undefined(), arguments...)
}

// compile makes a CommonJS factory of the script. goja follows the source map, so lines stay the author's.
func compile(program *Program) (*goja.Program, *Fault) {
	loader := esbuild.LoaderJS
	if program.TypeScript {
		loader = esbuild.LoaderTS
	}
	result := esbuild.Transform(program.Source, esbuild.TransformOptions{
		Loader:     loader,
		Format:     esbuild.FormatCommonJS,
		Target:     esbuild.ES2022,
		Supported:  map[string]bool{"dynamic-import": false, "async-generator": false, "import-meta": false},
		Sourcefile: program.Name,
		Sourcemap:  esbuild.SourceMapInline,
		Banner:     "(function (module, exports, require) {",
		Footer:     "})",
	})
	if len(result.Errors) > 0 {
		first := result.Errors[0]
		fault := &Fault{Kind: FaultSyntax, Message: first.Text}
		if first.Location != nil {
			fault.Stack = fmt.Sprintf("%s:%d", program.Name, first.Location.Line)
		}
		return nil, fault
	}
	compiled, err := goja.Compile("compiled", string(result.Code), false)
	if err != nil {
		return nil, &Fault{Kind: FaultSyntax, Message: err.Error(), Stack: err.Error()}
	}
	return compiled, nil
}

func faultOf(err error) *Fault {
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return &Fault{Kind: FaultRecursion, Stack: overflow.String()}
	}
	return &Fault{Kind: FaultThrew, Message: err.Error(), Stack: err.Error()}
}
