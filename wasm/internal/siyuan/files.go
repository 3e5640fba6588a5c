package siyuan

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/sorting"
)

// FS is a folder of the workspace, such as "/data/plugins/copilot/agents". Each ReadFile, ReadDir
// and Stat is one request. Times are whole seconds; a size is known only for a file that was opened.
func (c *Client) FS(ctx context.Context, root string) fs.FS { return folder{ctx, c, root} }

type folder struct {
	ctx    context.Context
	client *Client
	root   string
}

var errIsFolder = errors.New("is a folder")

// locate refuses backslashes too, since a kernel on Windows reads them as separators.
func (f folder) locate(op, name string) (object, error) {
	if !fs.ValidPath(name) || strings.Contains(name, `\`) {
		return nil, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	return object{"path": path.Join(f.root, name)}, nil
}

func pathError(op, name string, err error) error {
	if refused, ok := errors.AsType[refusal](err); ok {
		switch {
		case refused.code == http.StatusNotFound:
			err = fs.ErrNotExist
		case refused.code == http.StatusConflict && op == "read":
			err = errIsFolder
		}
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}

// ReadFile tells a failure from a file by the status alone: failures are HTTP 202.
func (f folder) ReadFile(name string) ([]byte, error) {
	const endpoint = "file/getFile"
	body, err := f.locate("read", name)
	if err != nil {
		return nil, err
	}
	status, content, err := f.client.post(f.ctx, endpoint, body)
	if err == nil && status != http.StatusOK {
		err = decode(endpoint, status, content, nil)
	}
	if err != nil {
		return nil, pathError("read", name, err)
	}
	return content, nil
}

func (f folder) ReadDir(name string) ([]fs.DirEntry, error) {
	body, err := f.locate("readdir", name)
	if err != nil {
		return nil, err
	}
	listing, err := get[[]struct {
		Name             string
		IsDir, IsSymlink bool
		Updated          int64
	}](f.ctx, f.client, "file/readDir", body)
	if err != nil {
		return nil, pathError("readdir", name, err)
	}
	entries := make([]fs.DirEntry, len(listing))
	for i, item := range listing {
		entries[i] = fs.FileInfoToDirEntry(fileInfo{name: item.Name, isDir: item.IsDir, isLink: item.IsSymlink, updated: time.Unix(item.Updated, 0)})
	}
	sorting.Stable(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// Stat looks in the parent's listing, since only a listing has times.
func (f folder) Stat(name string) (fs.FileInfo, error) {
	if _, err := f.locate("stat", name); err != nil {
		return nil, err
	}
	siblings, err := f.ReadDir(path.Dir(name))
	if err != nil {
		return nil, err
	}
	if name == "." {
		return fileInfo{name: name, isDir: true}, nil
	}
	for _, entry := range siblings {
		if entry.Name() == path.Base(name) {
			return entry.Info()
		}
	}
	return nil, pathError("stat", name, fs.ErrNotExist)
}

func (f folder) Open(name string) (fs.File, error) {
	content, err := f.ReadFile(name)
	file := &openFile{Reader: bytes.NewReader(content), info: fileInfo{name: path.Base(name), size: int64(len(content))}}
	if errors.Is(err, errIsFolder) {
		file.info.isDir = true
		file.entries, err = f.ReadDir(name)
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

type openFile struct {
	io.Reader
	info    fileInfo
	entries []fs.DirEntry
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *openFile) Close() error               { return nil }

func (f *openFile) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(f.entries) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(f.entries) {
		count = len(f.entries)
	}
	next := f.entries[:count]
	f.entries = f.entries[count:]
	return next, nil
}

type fileInfo struct {
	name    string
	isDir   bool
	isLink  bool
	size    int64
	updated time.Time
}

func (i fileInfo) Name() string       { return i.name }
func (i fileInfo) Size() int64        { return i.size }
func (i fileInfo) ModTime() time.Time { return i.updated }
func (i fileInfo) IsDir() bool        { return i.isDir }
func (i fileInfo) Sys() any           { return nil }

func (i fileInfo) Mode() fs.FileMode {
	mode := fs.FileMode(0o444)
	if i.isDir {
		mode = fs.ModeDir | 0o555
	}
	if i.isLink {
		mode |= fs.ModeSymlink
	}
	return mode
}
