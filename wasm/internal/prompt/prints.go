package prompt

import "slices"

// Prints reports whether the template prints the variable with no fallback and outside any test of it.
func (t *Template) Prints(name string) bool {
	return slices.ContainsFunc(t.names.printed, func(u use) bool { return u.name == name })
}
