package retrieve

import (
	"context"
	"slices"

	"siyuan-copilot/wasm/internal/siyuan"
)

// sampled is prime, so that a template's rhythm does not skew the sample.
const sampled = 23

// mostSurveyed is the blocks that every term is looked for in. Tests lower it.
var mostSurveyed = 12_000

// survey chooses and weighs the terms, and tells where they are. In a large scope it looks only at the blocks that hold
// one of the rarer terms, and knows how common the rest are from a sample.
func (k *kernelSearch) survey(ctx context.Context, scope siyuan.Scope) (notes []siyuan.Surveyed, err error) {
	var titled []string
	if k.terms.areTooMany() {
		if titled, err = k.kernel.InTitles(ctx, scope, k.terms.texts()); err != nil {
			return nil, err
		}
	}
	k.terms.choose(titled)
	probes := k.terms.probes()
	blocks, holding, err := k.kernel.Sample(ctx, scope, probes, sampled)
	if err != nil {
		return nil, err
	}
	var rare []int
	var needed []siyuan.Probe
	if blocks > mostSurveyed {
		for i, one := range k.terms.list {
			one.blocks = holding[i]
		}
		k.terms.weigh(blocks)
		rare = k.terms.rarer()
		for _, i := range rare {
			needed = append(needed, probes[i])
		}
	}
	notes, seen, err := k.kernel.Survey(ctx, scope, probes, needed, k.calendar.from, k.calendar.to)
	// The full-text table may have changed in a later SiYuan; and nothing may only mean not yet, or not among the rarer.
	if err != nil && needed != nil || err == nil && !slices.ContainsFunc(notes, func(n siyuan.Surveyed) bool { return n.Masks != nil }) {
		if err = k.kernel.AwaitIndex(ctx); err == nil {
			rare = nil
			notes, seen, err = k.kernel.Survey(ctx, scope, probes, nil, k.calendar.from, k.calendar.to)
		}
	}
	counted := make([]int, len(probes))
	for _, note := range notes {
		for _, mask := range note.Masks {
			mask.Each(func(i int) { counted[i]++ })
		}
	}
	for i, one := range k.terms.list {
		if one.blocks = counted[i]; rare != nil && !slices.Contains(rare, i) {
			one.blocks = max(counted[i], holding[i])
		}
	}
	if rare == nil {
		blocks = seen
	}
	k.terms.weigh(blocks)
	return notes, err
}

// rarer has the weightiest terms, as many as few enough blocks hold. One that the sample has is always among them.
func (t *terms) rarer() (chosen []int) {
	// The index does not help with a word of letters, so each costs a pass.
	const mostWords = 8
	blocks, words := 0, 0
	for _, i := range bestFirst(len(t.list), func(i int) float64 { return t.list[i].weight }) {
		one := t.list[i]
		if blocks > 0 && (blocks+one.blocks > mostSurveyed/2 || one.kind < character && words >= mostWords) {
			continue
		}
		if chosen, blocks = append(chosen, i), blocks+one.blocks; one.kind < character {
			words++
		}
	}
	return chosen
}
