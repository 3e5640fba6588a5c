package api

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
)

var (
	ofTheCommand = regexp.MustCompile(`siyuan-copilot|\b(SIYUAN|OPENAI)_[A-Z]|命令行|--(base-url|model|input|yes|field|live|record|json|note|write|skills|context|now|collect)\b`)
	chinese      = regexp.MustCompile(`\p{Han}`)
	sentence     = regexp.MustCompile(`[a-z]+ [a-z]+ [a-z]+`)
	code         = regexp.MustCompile("`[^`]*`|\\{[^}]*\\}")
)

func TestNoAdviceInSiYuanIsAboutTheCommand(t *testing.T) {
	for _, kind := range diag.Kinds() {
		if found := ofTheCommand.FindString(kind.Message.En + kind.Fix.En + kind.Message.Zh + kind.Fix.Zh); found != "" {
			t.Errorf("%s speaks of %s: move that to WithCommandFix", kind.Code, found)
		}
		if found := sentence.FindString(code.ReplaceAllString(kind.Message.Zh+kind.Fix.Zh, "")); found != "" {
			t.Errorf("the Chinese of %s has %q", kind.Code, found)
		}
	}
}

// neverShown are errors that the engine catches itself, or that only a model reads.
var neverShown = []string{"the server stayed silent", "done already", "%w If the row does not tell, the value is null."}

// The source is read, since no set of runs meets every error.
func TestNoEnglishReachesAChineseMessage(t *testing.T) {
	files, _ := filepath.Glob("../*/*.go")
	files = slices.DeleteFunc(files, func(file string) bool {
		folder := filepath.Base(filepath.Dir(file))
		return strings.HasSuffix(file, "_test.go") || folder == "mcp" || folder == "lutetest"
	})
	if len(files) < 100 {
		t.Fatalf("only %d files were found", len(files))
	}
	positions := token.NewFileSet()
	for _, file := range files {
		tree, err := parser.ParseFile(positions, file, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(tree) {
			if call, ok := node.(*ast.CallExpr); ok {
				if fault := wordingFault(call); fault != "" {
					t.Errorf("%s: %s", positions.Position(call.Pos()), fault)
				}
			}
		}
	}
}

func TestWordingFaultsAreFound(t *testing.T) {
	for source, faulty := range map[string]bool{
		`errors.New("the note is gone")`:                true,
		`fmt.Errorf("reading %s: %w", name, err)`:       true,
		`failed.New(name, "it is too long")`:            true,
		`failed.New(strings.TrimSpace(err.Error()))`:    true,
		`failed.New(fmt.Sprintf("%d rows are out", n))`: true,
		`diag.Words("Add --yes.", "请加上 --yes。")`:        true,
		`diag.Words("none of them", "none of them")`:    true,
		`errors.New("is a folder")`:                     false,
		`failed.New(err, diag.Cause(err.Error()))`:      false,
		`failed.New(diag.Words("it is long", "太长"))`:    false,
	} {
		call, _ := parser.ParseExpr(source)
		if fault := wordingFault(call.(*ast.CallExpr)); (fault != "") != faulty {
			t.Errorf("%s: %q", source, fault)
		}
	}
}

func wordingFault(call *ast.CallExpr) string {
	values := call.Args
	switch owner, name := callee(call); {
	case owner == "errors" && name == "New", owner == "fmt" && name == "Errorf":
		if text := literal(values[0]); text != "" && strings.Contains(diag.Cause(text).Zh, text) && !slices.Contains(neverShown, text) {
			return "this error has no Chinese: use diag.Define"
		}
		return ""
	case owner == "diag" && name == "Words" && len(values) >= 2:
		zh := literal(values[1])
		if ofTheCommand.MatchString(literal(values[0]) + zh) {
			return "these words are about the command"
		}
		if !chinese.MatchString(zh) && sentence.MatchString(code.ReplaceAllString(zh, "")) {
			return "these words have no Chinese"
		}
		values = values[2:]
	case name != "New" && name != "Verbatim" && name != "report":
		return ""
	}
	if slices.ContainsFunc(values, holdsEnglish) {
		return "a value is English only: pass the error itself, diag.Cause or diag.Words"
	}
	return ""
}

func holdsEnglish(value ast.Expr) (found bool) {
	ast.Inspect(value, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok {
			owner, name := callee(call)
			if found = found || name == "Error" || name == "Explain"; owner == "diag" || name == "New" {
				return false
			}
		}
		found = found || sentence.MatchString(literal(node))
		return true
	})
	return found
}

func callee(call *ast.CallExpr) (owner, name string) {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return "", ""
	}
	if receiver, ok := selector.X.(*ast.Ident); ok {
		owner = receiver.Name
	}
	return owner, selector.Sel.Name
}

func literal(node ast.Node) (text string) {
	if value, ok := node.(*ast.BasicLit); ok && value.Kind == token.STRING {
		text, _ = strconv.Unquote(value.Value)
	}
	return text
}
