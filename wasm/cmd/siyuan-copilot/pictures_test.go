package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestPictures stands apart from the other scenarios, since an archive of text cannot hold a picture.
func TestPictures(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/pictures.txtar"},
		Cmds:  commands{"model": scriptModel},
		Setup: func(env *testscript.Env) error {
			return os.CopyFS(filepath.Join(env.WorkDir, "pictures"), os.DirFS("../../internal/picture/testdata"))
		},
	})
}
