// Package sorting stands in for slices.SortStableFunc, which adds 16 KB to the engine for each type that it sorts.
package sorting

import "sort"

// Stable sorts the list in place, and returns it.
func Stable[T any](list []T, compare func(a, b T) int) []T {
	sort.SliceStable(list, func(a, b int) bool { return compare(list[a], list[b]) < 0 })
	return list
}
