package diag

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestWordsFillsEachLanguageInItsOwnOrder(t *testing.T) {
	got := Words("move {what} to {where}", "在 {where} 放入{what}", Words("a note", "一篇笔记"), "{what}")
	if want := (Text{En: "move a note to {what}", Zh: "在 {what} 放入一篇笔记"}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Other packages word a text only through Words, with the same placeholders in both languages and a value for each.
func TestEveryTextIsWordedOneWay(t *testing.T) {
	files, calls := token.NewFileSet(), 0
	check := func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.KeyValueExpr:
			if types.ExprString(n.Key) == "Zh" {
				t.Errorf("%s: use diag.Words", files.Position(n.Pos()))
			}
		case *ast.CallExpr:
			if types.ExprString(n.Fun) == "diag.Words" {
				calls++
				en, zh := placeholdersOf(n.Args[0]), placeholdersOf(n.Args[1])
				if !slices.Equal(en, zh) || len(en) != len(n.Args)-2 {
					t.Errorf("%s: %v in English, %v in Chinese, and %d values", files.Position(n.Pos()), en, zh, len(n.Args)-2)
				}
			}
		}
		return true
	}
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || filepath.Base(filepath.Dir(path)) == "diag" {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, 0)
		if err == nil {
			ast.Inspect(file, check)
		}
		return err
	})
	if err != nil || calls == 0 {
		t.Errorf("%d calls were found: %v", calls, err)
	}
}

func placeholdersOf(text ast.Expr) []string {
	return slices.Sorted(slices.Values(Placeholders(types.ExprString(text))))
}
