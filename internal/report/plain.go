// Package report writes results as text, JSON, JUnit XML and HTML.
package report

import (
	"strconv"
	"strings"
	"unicode"
)

// Plain returns s with every character that could steer a terminal, start a
// line or reorder text replaced by its Go escape.
func Plain(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
