package main

import (
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/term"
)

// wantsColour reports whether w is a terminal whose user has not turned colour off.
func wantsColour(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

var (
	// verdictWord matches a verdict that stands as a line's label or as a column.
	verdictWord    = regexp.MustCompile(`(?:^|  |: )(holds|fails|undecided|not-applicable)(?::|  | \(|\n)`)
	verdictColours = map[string]string{"holds": "32", "fails": "1;31", "undecided": "33", "not-applicable": "2"}
)

// coloured returns asText with the first verdict of each line in colour. It works on
// the finished text, so that the escapes do not upset its alignment.
func coloured(asText func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		var plain, out strings.Builder
		if err := asText(&plain); err != nil {
			return err
		}
		for line := range strings.Lines(plain.String()) {
			if m := verdictWord.FindStringSubmatchIndex(line); m != nil {
				word := line[m[2]:m[3]]
				line = line[:m[2]] + "\x1b[" + verdictColours[word] + "m" + word + "\x1b[0m" + line[m[3]:]
			}
			out.WriteString(line)
		}
		_, err := io.WriteString(w, out.String())
		return err
	}
}
