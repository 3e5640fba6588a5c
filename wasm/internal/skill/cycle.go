package skill

import "strings"

// CycleFrom returns a path that leads from start back to it, or nil.
func CycleFrom(start string, next map[string][]string) []string {
	seen := map[string]bool{}
	var walk func(trail []string) []string
	walk = func(trail []string) []string {
		for _, node := range next[trail[len(trail)-1]] {
			if node == start {
				return append(trail, node)
			}
			// A longer chain is refused by the limit on nesting, and following it from every skill would be quadratic.
			if !seen[node] && len(trail) < maxSteps {
				seen[node] = true
				if cycle := walk(append(trail, node)); cycle != nil {
					return cycle
				}
			}
		}
		return nil
	}
	return walk([]string{start})
}

// DescribeCycle shows a path that CycleFrom returned.
func DescribeCycle(cycle []string) string { return strings.Join(cycle, " → ") }
