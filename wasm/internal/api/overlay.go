package api

import (
	"errors"
	"io/fs"
	"slices"
	"sort"
	"strings"
	"testing/fstest"
	"time"
)

// layers reads a file from the top one that has it, and lists both.
type layers struct{ top, under fs.FS }

// overlay lays the files in one folder of Environment.Files over `under`, which may be nil.
func overlay[Content string | []byte](files map[string]Content, folder string, under fs.FS) fs.FS {
	top := fstest.MapFS{}
	for name, content := range files {
		if name, inside := strings.CutPrefix(name, folder+"/"); inside {
			// A time to come keeps a scan from trusting what it read of an earlier draft.
			top[name] = &fstest.MapFile{Data: []byte(content), ModTime: time.Now().AddDate(1, 0, 0)}
		}
	}
	switch {
	case under == nil:
		return top
	case len(top) == 0:
		return under
	}
	return layers{top, under}
}

func (l layers) Open(name string) (fs.File, error) {
	if file, err := l.top.Open(name); err == nil {
		return file, nil
	}
	return l.under.Open(name)
}

func (l layers) ReadDir(name string) ([]fs.DirEntry, error) {
	above, errAbove := fs.ReadDir(l.top, name)
	below, err := fs.ReadDir(l.under, name)
	if err != nil && (errAbove != nil || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	entries := slices.Concat(above, below)
	sort.SliceStable(entries, func(a, b int) bool { return entries[a].Name() < entries[b].Name() })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}
