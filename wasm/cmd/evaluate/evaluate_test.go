package main

import (
	"os"
	"strings"
	"testing"
)

func evaluate(t *testing.T, args ...string) (string, error) {
	t.Helper()
	e, err := fromFlags(append([]string{"-data", "data"}, args...))
	if err != nil {
		return "", err
	}
	return e.report(t.Context())
}

func TestThePublishedFiguresAreThoseOfTheRecordings(t *testing.T) {
	page, err := os.ReadFile("../../../docs/quality.md")
	if err != nil {
		t.Fatal(err)
	}
	for set, contenders := range map[string]string{
		"held-out": allContenders,
		"tuning":   extractor + "@" + granite + "," + plain + "@" + granite + "," + noModel + "," + rightAnswer,
	} {
		table, err := evaluate(t, "-set", set, "-contenders", contenders)
		if err != nil || !strings.Contains(string(page), table) {
			t.Errorf("%v: docs/quality.md does not hold the table of the %s set:\n%s", err, set, table)
		}
	}
}
