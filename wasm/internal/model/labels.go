package model

import (
	"fmt"
	"slices"
	"strings"
)

// tellApart gives endpoints that would be called the same a label each: by their addresses, or else by their order.
func tellApart(all []Endpoint) {
	byAddress := func(e Endpoint, _ int) string {
		_, address, _ := strings.Cut(e.Address(), "://")
		if e.Name == "" {
			return address
		}
		return e.Name + " · " + address
	}
	byOrder := func(e Endpoint, nth int) string { return fmt.Sprintf("%s #%d", e.Label(), nth) }
	for _, relabel := range []func(Endpoint, int) string{byAddress, byOrder} {
		sharing := map[string][]int{}
		for i, e := range all {
			sharing[e.Label()] = append(sharing[e.Label()], i)
		}
		for _, alike := range sharing {
			for nth, i := range alike {
				if len(alike) > 1 {
					all[i].label = relabel(all[i], nth+1)
				}
			}
		}
	}
}

// HasNamesake reports whether another endpoint has a model of the same name, so that the name alone is not enough.
func (s Settings) HasNamesake(t Target) bool {
	return slices.ContainsFunc(s.endpoints(), func(e Endpoint) bool {
		return e.ID != t.ID && slices.ContainsFunc(s.models(e), func(m Model) bool { return SameModel(m.Name, t.Model) })
	})
}
