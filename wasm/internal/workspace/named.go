package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
)

// listedDatabases is how many a message names.
const listedDatabases = 20

var (
	errNoSuchDatabase = diag.Define(diag.Error, "database.not-found",
		"No database has the name or id “{name}”. There are: {names}.", "没有名称或 ID 为“{name}”的数据库。现有的数据库：{names}。")
	errTwinDatabases = diag.Define(diag.Error, "database.ambiguous",
		"Several databases are called “{name}”: {places}.", "有多个名为“{name}”的数据库：{places}。").
		WithFix("Give the id of the one that you mean.", "请改用其中一个的 ID。")
)

// NamedDatabases finds databases by their name, their id or their block's. Of several with one name it keeps those
// preferred, if any is. all is for saying what there is, when none was found.
func NamedDatabases(ctx context.Context, notes Reader, name string, preferred func(database.Place) bool) (named, all []database.Place, err error) {
	if name = strings.TrimSpace(name); markdown.IsID(name) {
		if named, err = notes.Databases(ctx, name); len(named) > 0 || err != nil {
			return named, nil, err
		}
	}
	all, err = notes.Databases(ctx, "")
	if named = database.Named(all, name); slices.ContainsFunc(named, preferred) {
		named = slices.DeleteFunc(named, func(place database.Place) bool { return !preferred(place) })
	}
	return named, all, err
}

// OneDatabase is NamedDatabases for one that must exist.
func OneDatabase(ctx context.Context, notes Reader, name string, preferred func(database.Place) bool) (database.Place, error) {
	named, all, err := NamedDatabases(ctx, notes, name, preferred)
	if err != nil {
		return database.Place{}, err
	}
	switch len(named) {
	case 0:
		return database.Place{}, errNoSuchDatabase.New(name, DatabaseNames(all)).Suggesting(database.NearestName(all, name))
	case 1:
		return named[0], nil
	}
	var places []string
	for _, place := range named {
		places = append(places, place.Path+" ("+place.ID+")")
	}
	return database.Place{}, errTwinDatabases.New(name, places)
}

// DatabaseNames is for a message. One that has no name goes by its id.
func DatabaseNames(places []database.Place) diag.Text {
	var names []string
	for _, place := range places[:min(len(places), listedDatabases)] {
		names = append(names, cmp.Or(place.Name, place.ID))
	}
	switch {
	case names == nil:
		return diag.Words("none", "无")
	case len(places) > len(names):
		names = append(names, "…")
	}
	return diag.Words("{names}", "{names}", names)
}
