package model

import "slices"

// Away names the server that takes a request off this machine: as a key for what the user has agreed to, and for a question.
// Both are empty for a local model, and for one that has no address, as in a replay.
func (t Target) Away() (origin, name string) {
	if origin = t.origin(); origin == "" || t.Local() {
		return "", ""
	}
	return origin, t.Model + " (" + origin + ")"
}

// AllLocal is true if no request can leave the machine.
func (s Settings) AllLocal() bool {
	return s.LocalOnly || !slices.ContainsFunc(s.endpoints(), func(e Endpoint) bool {
		return !e.Local() || slices.ContainsFunc(s.models(e), func(m Model) bool { return relayed(m.Name) })
	})
}
