package siyuan

import (
	"bytes"
	"context"
	"mime/multipart"
)

// upload is the body of file/putFile.
type upload struct {
	path    string
	content []byte
}

// WriteFile replaces a file of the workspace, and makes its folders.
func (c *Client) WriteFile(ctx context.Context, path string, content []byte) error {
	return c.Call(ctx, "file/putFile", upload{path, content}, nil)
}

// encode cannot fail, since it writes to memory.
func (u upload) encode() (payload []byte, contentType string) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	_ = form.WriteField("path", u.path)
	file, _ := form.CreateFormFile("file", "file")
	_, _ = file.Write(u.content)
	_ = form.Close()
	return body.Bytes(), form.FormDataContentType()
}
