package siyuan

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"path"
)

// maxPackedFolders bounds the requests that it takes to learn what a folder holds.
const maxPackedFolders = 20

var errNotWorthPacking = errors.New("the folder holds much else")

// Unzip gives the files of an archive by name. It may leave some out.
type Unzip func(ctx context.Context, archive []byte) (map[string][]byte, error)

// packed is a folder whose files were fetched in one archive. Listings, and files that it lacks, are still requests.
type packed struct {
	folder
	files map[string][]byte
}

func (p packed) Open(name string) (fs.File, error) {
	if content, ok := p.files[path.Base(p.root)+"/"+name]; ok {
		return opened(name, content), nil
	}
	return p.folder.Open(name)
}

// Prefetch returns the folder with its files as they are now, for a caller who is about to open `wanted` of them.
// The kernel packs only whole folders, and only to a file, so it fails in a read-only workspace.
func (f folder) Prefetch(wanted int) (fs.FS, error) {
	if f.client.Unzip == nil {
		return nil, errors.ErrUnsupported
	}
	if err := f.holdsAtMost(3 * wanted); err != nil {
		return nil, err
	}
	// The kernel clears temp/*.tmp as it exits, in case the worker is ended first.
	name := "copilot-" + rand.Text() + ".tmp"
	file := path.Join("/temp", name)
	defer func() {
		_ = f.client.Call(context.WithoutCancel(f.ctx), "file/removeFile", object{"path": file}, nil)
	}()
	if err := f.client.Call(f.ctx, "archive/zip", object{"path": f.root, "zipPath": file}, nil); err != nil {
		return nil, err
	}
	content, err := folder{f.ctx, f.client, "/temp"}.ReadFile(name)
	if err != nil {
		return nil, err
	}
	files, err := f.client.Unzip(f.ctx, content)
	return packed{f, files}, err
}

// holdsAtMost keeps the kernel from packing the likes of .git. It refuses links, which packing follows anywhere.
func (f folder) holdsAtMost(files int) error {
	queue := []string{"."}
	for i := 0; i < len(queue); i++ {
		entries, err := f.ReadDir(queue[i])
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if entry.IsDir() {
				queue = append(queue, path.Join(queue[i], entry.Name()))
			} else {
				files--
			}
			if files < 0 || len(queue) > maxPackedFolders || entry.Type()&fs.ModeSymlink != 0 {
				return errNotWorthPacking
			}
		}
	}
	return nil
}
