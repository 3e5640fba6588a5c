package model

import (
	"slices"
	"testing"
)

func TestNoTwoEndpointsLookTheSame(t *testing.T) {
	s := Settings{Endpoints: []Endpoint{
		{ID: "a", Name: "Ollama", BaseURL: "localhost:11434", Models: []string{"qwen"}},
		{ID: "b", Name: "Ollama", BaseURL: "nas.local:11434", Models: []string{"qwen:latest", "llama"}},
		{ID: "c", BaseURL: "https://example.com/v1", APIKey: "one"},
		{ID: "d", BaseURL: "https://example.com/v1", APIKey: "two"},
		{ID: "e", BaseURL: "https://example.org/v1"},
	}}
	var labels []string
	for _, view := range new(Client).Overview(s).Endpoints {
		labels = append(labels, view.Name)
	}
	want := []string{"Ollama · localhost:11434/v1", "Ollama · nas.local:11434/v1", "example.com/v1 #1", "example.com/v1 #2", "example.org"}
	if !slices.Equal(labels, want) {
		t.Errorf("got %q", labels)
	}
	for ref, shared := range map[Ref]bool{{"a", "qwen"}: true, {"b", "llama"}: false} {
		if target, err := s.Target(ref); err != nil || s.HasNamesake(target) != shared {
			t.Errorf("%v: want a namesake: %t (%v)", ref, shared, err)
		}
	}
}
