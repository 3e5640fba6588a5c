// Command notls writes an overlay for `go build` that leaves the ciphers of TLS out of the engine.
//
// The engine's requests go through the browser's fetch, but net/http imports crypto/tls, and what its packages set
// up at their start keeps a megabyte of curves and hashes alive. So each init returns at once, each closure gets a
// panic as its first statement, and the compiler drops the rest.
package main

import (
	"encoding/json"
	"fmt"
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
// The four hashes still work: they are only no longer found by their number.
var patterns = []string{
	"ecdh/*.go", "elliptic/*.go", "hpke/*.go", "tls/*.go", "x509/*.go", "x509/pkix/*.go",
	"md5/md5.go", "sha1/sha1.go", "sha3/sha3.go", "sha512/sha512.go",
	"internal/fips140/*/cast.go", "internal/fips140/*/*/cast.go", "internal/fips140/check/check.go",
	"internal/fips140/ec*/*.go", "internal/fips140/ed25519/*.go", "internal/fips140/mlkem/*.go",
	"internal/fips140/nistec/p256.go", "internal/fips140/rsa/*.go", "../vendor/golang.org/x/text/secure/bidirule/*.go",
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
		if files == nil {
			return fmt.Errorf("this version of Go has no crypto/%s: see wasm/cmd/notls", pattern)
		}
		for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
			source, err := withCuts(file)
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

func withCuts(file string) ([]byte, error) {
	source, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	const noTLS = `panic("the engine has no TLS");`
	added := 0 // Inspect goes in the order of the source.
	cut := func(body *ast.BlockStmt, statement string) {
		source = slices.Insert(source, int(body.Lbrace-parsed.FileStart)+1+added, []byte(statement)...)
		added += len(statement)
	}
	calledAtOnce := map[ast.Node]bool{}
	ast.Inspect(parsed, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			// A request has fields of these packages' types, which keeps their methods.
			if node.Recv != nil && node.Body != nil && slices.Contains([]string{"tls", "x509", "pkix"}, parsed.Name.Name) {
				cut(node.Body, noTLS)
			} else if node.Recv == nil && node.Name.Name == "init" {
				cut(node.Body, "return;")
			}
			return false
		case *ast.CallExpr:
			calledAtOnce[node.Fun] = true
		case *ast.FuncLit:
			if !calledAtOnce[node] {
				cut(node.Body, noTLS)
			}
			return false
		}
		return true
	})
	return source, nil
}
