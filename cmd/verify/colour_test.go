package main

import (
	"io"
	"strings"
	"testing"
)

func TestOnlyVerdictsAreColoured(t *testing.T) {
	var got strings.Builder
	err := coloured(func(w io.Writer) error {
		_, err := io.WriteString(w, "lemma1  holds  it holds on the box\nfails: x < 0\n9 claims: 9 hold.\n")
		return err
	})(&got)
	if want := "lemma1  \x1b[32mholds\x1b[0m  it holds on the box\n\x1b[1;31mfails\x1b[0m: x < 0\n9 claims: 9 hold.\n"; err != nil || got.String() != want {
		t.Errorf("got %q, %v", got.String(), err)
	}
	if wantsColour(&got) {
		t.Error("a buffer wants colour")
	}
}
