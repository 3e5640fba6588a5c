package script

import (
	"fmt"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// Module is JavaScript that a script loads with require("./Name").
type Module struct{ Name, Source string }

var requireCall = textutil.Pattern(`require\(["']\./([\w-]+)(?:\.js)?["']\)`)

// Required names the modules that a source asks for.
func Required(source string) (names []string) {
	for _, found := range requireCall().FindAllStringSubmatch(source, -1) {
		names = append(names, found[1])
	}
	return names
}

// requireFunction is hoisted, and so takes the place of the sandbox's own require, which refuses everything.
const requireFunction = `
;function require(name) {
  name = name.replace(/\.js$/, "");
  const loaded = (require.loaded ??= {}), load = {%s}[name];
  if (!load) throw new Error("cannot require " + name);
  if (!loaded[name]) load((loaded[name] = { exports: {} }), loaded[name].exports);
  return loaded[name].exports;
}`

// withModules makes the one text that a sandbox compiles. The modules come last, so that the script's lines keep their numbers.
func withModules(source string, modules []Module) string {
	if len(modules) == 0 {
		return source
	}
	var loaders strings.Builder
	for _, module := range modules {
		fmt.Fprintf(&loaders, "%q(module, exports) {%s\n},", "./"+module.Name, module.Source)
	}
	return source + fmt.Sprintf(requireFunction, loaders.String())
}
