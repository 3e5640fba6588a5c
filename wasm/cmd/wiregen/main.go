// Command wiregen prints the TypeScript for the types in the given wire files, one namespace a package.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"reflect"
	"slices"
	"strings"
)

// known maps the types that wire files use but do not declare.
var known = map[string]string{
	"string": "string", "bool": "boolean", "int": "number", "int64": "number", "float64": "number",
	"[]byte": "string", "any": "unknown", "json.RawMessage": "unknown", "time.Time": "string", "diag.List": "diag.Diagnostic[]",
}

func main() {
	fmt.Println("// Generated from the engine's wire files by wasm/cmd/wiregen. Do not edit.")
	for _, path := range os.Args[1:] {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("export declare namespace %s {\n", file.Name)
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.IsExported() {
				fmt.Println(declaration(spec, file))
			}
		}
		fmt.Println("}")
	}
}

func declaration(spec *ast.TypeSpec, file *ast.File) string {
	if structType, ok := spec.Type.(*ast.StructType); ok {
		return "  interface " + spec.Name.Name + members(structType)
	}
	meaning := typeName(spec.Type)
	if values := constants(spec.Name.Name, file); len(values) > 0 {
		meaning = strings.Join(values, " | ")
	}
	return fmt.Sprintf("  type %s = %s;", spec.Name, meaning)
}

func members(structType *ast.StructType) string {
	var embedded []string
	var body strings.Builder
	for _, field := range structType.Fields.List {
		if field.Tag == nil {
			if field.Names == nil {
				embedded = append(embedded, typeName(field.Type))
			}
			continue
		}
		tag := strings.Split(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
		if tag[0] == "-" {
			continue
		}
		if slices.Contains(tag, "omitempty") || slices.Contains(tag, "omitzero") {
			tag[0] += "?"
		}
		fmt.Fprintf(&body, "    %s: %s;\n", tag[0], typeName(field.Type))
	}
	extends := ""
	if embedded != nil {
		extends = " extends " + strings.Join(embedded, ", ")
	}
	return extends + " {\n" + body.String() + "  }"
}

func constants(typ string, file *ast.File) []string {
	var values []string
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.ValueSpec); ok && spec.Type != nil && types.ExprString(spec.Type) == typ {
			values = append(values, types.ExprString(spec.Values[0]))
		}
	}
	return values
}

func typeName(expr ast.Expr) string {
	name := types.ExprString(expr)
	if mapped, ok := known[name]; ok {
		return mapped
	}
	switch t := expr.(type) {
	case *ast.StarExpr:
		return typeName(t.X)
	case *ast.ArrayType:
		return typeName(t.Elt) + "[]"
	case *ast.MapType:
		return "Record<string, " + typeName(t.Value) + ">"
	}
	return name
}
