package model

import (
	"context"
	"errors"
	"io"
	"time"
)

var errSilence = errors.New("the server stayed silent")

// silenceWatch cancels a request when no byte arrives for a while, however long the whole takes.
type silenceWatch struct {
	timer  *time.Timer
	limit  time.Duration
	cancel context.CancelCauseFunc
}

func watchSilence(ctx context.Context, limit time.Duration) (context.Context, *silenceWatch) {
	ctx, cancel := context.WithCancelCause(ctx)
	return ctx, &silenceWatch{timer: time.AfterFunc(limit, func() { cancel(errSilence) }), limit: limit, cancel: cancel}
}

func (w *silenceWatch) allow(limit time.Duration) { w.limit = limit }

func (w *silenceWatch) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

func (w *silenceWatch) reader(body io.Reader) io.Reader { return watchedReader{body, w} }

type watchedReader struct {
	body  io.Reader
	watch *silenceWatch
}

// Read runs the clock only while it waits, so that a slow consumer is not taken for a silent server.
func (r watchedReader) Read(p []byte) (int, error) {
	r.watch.timer.Reset(r.watch.limit)
	defer r.watch.timer.Stop()
	return r.body.Read(p)
}
