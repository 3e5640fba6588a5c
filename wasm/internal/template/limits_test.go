package template

import (
	"context"
	"errors"
	"strings"
	"testing"
)

func TestARunawayTemplateIsRefusedByTheNameOfItsLimit(t *testing.T) {
	const doubling = `{% set ns = namespace(x=START) %}{% for i in range(99) %}{% set ns.x = STEP %}{% endfor %}{{ ns.x }}`
	double := func(start, step string) string {
		return strings.NewReplacer("START", start, "STEP", step).Replace(doubling)
	}
	for code, sources := range map[string][]string{
		"prompt.too-slow": {
			`{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}`,
			`{% macro m(n) %}{% if n %}{% set a = m(n - 1) %}{% set b = m(n - 1) %}{% endif %}{% endmacro %}{{ m(40) }}`,
		},
		"prompt.too-large": {
			`{{ "x" * 2000000000 }}`, `{{ 2000000000 * [1] }}`, double(`"x"`, "ns.x ~ ns.x"),
			`{% for i in range(99999) %}` + strings.Repeat("x", 1000) + `{% endfor %}`,
			`{% set x = "x" * 99999 %}{{ x | replace("x", x) }}`, `{{ range(99999) | join("x" * 99999) }}`,
			`{{ "a" | indent(2000000000, true) }}`, `{{ "%2000000000d" | format(1) }}`, `{{ [1] | batch(2000000000, 0) }}`, `{{ [1] | tojson(indent=2000000000) }}`,
		},
		// Which of the two limits comes first depends on the machine.
		"prompt.too-slow prompt.too-large": {double("[1]", "ns.x + ns.x"), double("[1]", "[ns.x, ns.x]")},
		"prompt.long-range":                {`{{ range(100001) }}`, `{{ range(-9223372036854775807, 9223372036854775807) }}`},
		"prompt.too-deep": {
			`{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}`, `{% macro m(a=m()) %}{% endmacro %}{{ m() }}`, `{% for a in [1] recursive %}{{ loop([1]) }}{% endfor %}`,
		},
		"prompt.too-complex": {
			"{{ " + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000) + " }}", "{{ 1" + strings.Repeat("+1", 500) + " }}",
			strings.Repeat("{% if 1 %}", 300) + strings.Repeat("{% endif %}", 300),
		},
	} {
		for _, source := range sources {
			if problems := problemsOf(t, source); len(problems) != 1 || !strings.Contains(code, problems[0].Code) || !strings.Contains(problems[0].Message, "limit") {
				t.Errorf("%.120s: want %s, got:\n%.400s", source, code, problems.Report())
			}
		}
	}
}

func TestTheLargestInputFitsTwice(t *testing.T) {
	input := strings.Repeat("x", 2<<20)
	template := mustCompile(t, "{{ selection | trim }}{{ selection }}{{ more }}")
	if text, err := template.Render(t.Context(), map[string]any{"selection": input}, monday); err != nil || text != input+input {
		t.Errorf("got %d bytes, %v", len(text), err)
	}
	if _, err := template.Render(t.Context(), map[string]any{"selection": input, "more": "x"}, monday); !tooLarge.Matches(err) {
		t.Errorf("one byte more gives %v", err)
	}
}

func TestStopEndsARender(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if _, err := mustCompile(t, "{{ 1 }}").Render(ctx, nil, monday); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkCompile gives the same MB/s at both sizes if compiling is linear.
func BenchmarkCompile(b *testing.B) {
	for name, tags := range map[string]int{"100KB": 5000, "1MB": 50_000} {
		source := strings.Repeat("text {{ selection }}", tags)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(source)))
			for b.Loop() {
				mustCompile(b, source)
			}
		})
	}
}
