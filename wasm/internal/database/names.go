package database

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

// Named keeps the databases that have the id or the name, or else the name in another case, width or spacing.
func Named(all []Place, name string) []Place {
	exact := slices.DeleteFunc(slices.Clone(all), func(p Place) bool { return p.Name != name && p.ID != name && p.Block != name })
	if len(exact) > 0 {
		return exact
	}
	return slices.DeleteFunc(slices.Clone(all), func(p Place) bool { return !isNamed(name, []string{p.Name}) })
}

// NearestName is that of the database which was most likely meant, if any is close.
func NearestName(all []Place, name string) string {
	var names []string
	for _, place := range all {
		if fold(name) != "" && strings.Contains(fold(place.Name), fold(name)) {
			return place.Name
		}
		names = append(names, place.Name)
	}
	return diag.Nearest(name, names)
}

// Choose asks which of several databases with one name is meant.
func (t *Target) Choose(named []Place) (Place, error) {
	if len(named) == 1 {
		return named[0], nil
	}
	var paths []string
	for _, place := range named {
		paths = append(paths, place.Path)
	}
	at, err := t.ask(diag.Words("Several databases are called “{name}”. In which note is the one that you mean?", "有多个名为“{name}”的数据库。你指的是哪篇笔记中的？", named[0].Name), paths)
	return named[max(at, 0)], err
}
