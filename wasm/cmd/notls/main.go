// Command notls writes an overlay for `go build` that leaves the ciphers of TLS out of the engine.
//
// The engine's requests go through the browser's fetch, but net/http imports crypto/tls, and the closures that its
// packages set up at their start keep a megabyte of curves alive. Each gets a panic as its first statement, so
// the compiler drops the rest. Nothing else changes, so this does not depend on the version of Go.
package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// patterns name the packages that only TLS uses, and the self-tests of the rest, which only FIPS mode runs.
var patterns = []string{
	"ecdh/*.go", "elliptic/*.go", "hpke/*.go", "tls/*.go", "x509/*.go", "x509/pkix/*.go", "internal/fips140/*/cast.go", "internal/fips140/*/*/cast.go",
	"internal/fips140/ec*/*.go", "internal/fips140/ed25519/*.go", "internal/fips140/mlkem/*.go", "internal/fips140/rsa/*.go",
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: notls GOROOT FOLDER")
	}
	if err := writeOverlay(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func writeOverlay(goroot, folder string) error {
	replace := map[string]string{}
	for _, pattern := range patterns {
		files, _ := filepath.Glob(filepath.Join(goroot, "src", "crypto", pattern)) // The pattern is well formed.
		for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
			source, err := withPanics(file)
			if err != nil {
				return err
			}
			replace[file] = filepath.Join(folder, strings.ReplaceAll(filepath.ToSlash(strings.TrimPrefix(file, goroot)), "/", "-")+".txt")
			if err := os.WriteFile(replace[file], source, 0o644); err != nil {
				return err
			}
		}
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "overlay.json"), overlay, 0o644)
}

func withPanics(file string) ([]byte, error) {
	source, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	var bodies []int
	cut := func(body *ast.BlockStmt) { bodies = append(bodies, int(body.Lbrace-parsed.FileStart)+1) }
	calledAtOnce := map[ast.Node]bool{}
	ast.Inspect(parsed, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			// A request has fields of these packages' types, which keeps their methods.
			if node.Recv != nil && node.Body != nil && slices.Contains([]string{"tls", "x509", "pkix"}, parsed.Name.Name) {
				cut(node.Body)
			}
			return node.Name.Name == "init"
		case *ast.CallExpr:
			calledAtOnce[node.Fun] = true
		case *ast.FuncLit:
			if !calledAtOnce[node] {
				cut(node.Body)
			}
			return false
		}
		return true
	})
	for _, at := range slices.Backward(bodies) {
		source = slices.Insert(source, at, []byte(`panic("the engine has no TLS");`)...)
	}
	return source, nil
}
