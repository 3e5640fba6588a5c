package workspace

import "context"

type beforehandKey struct{}

// Beforehand has an edit of blocks under the returned context tell its likely outcome just before it is posted,
// since its caller may not live to hear the real one. tell may add to it, for those who asked earlier.
func Beforehand(ctx context.Context, tell func(*Outcome)) context.Context {
	return context.WithValue(ctx, beforehandKey{}, func(likely *Outcome) {
		tell(likely)
		announce(ctx, likely)
	})
}

func announce(ctx context.Context, likely *Outcome) {
	if tell, asked := ctx.Value(beforehandKey{}).(func(*Outcome)); asked {
		tell(likely)
	}
}
