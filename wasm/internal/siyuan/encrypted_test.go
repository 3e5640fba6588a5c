package siyuan_test

import (
	"testing"

	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
)

func TestHostEncryptedNotebooksAreKnownWhenLockedToo(t *testing.T) {
	const password = "correct horse 1"
	kernel := siyuantest.Start(t)
	expect := func(want, wantUnlocked bool) {
		t.Helper()
		if got, err := kernel.HasEncrypted(t.Context()); got != want || err != nil {
			t.Fatalf("got %v, %v", got, err)
		}
		if got, err := kernel.HasUnlocked(t.Context()); got != wantUnlocked || err != nil {
			t.Fatalf("unlocked: got %v, %v", got, err)
		}
	}
	expect(false, false)
	kernel.API(t, "notebook/enableEncryptedNotebooks", "password", password)
	id := kernel.API(t, "notebook/createEncryptedNotebook", "name", "Safe", "password", password).Get("notebook.id").Str
	expect(true, true)
	kernel.API(t, "notebook/lockNotebook", "notebook", id)
	expect(true, false)
}
