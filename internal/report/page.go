package report

import (
	"bytes"
	"io"
	"strings"
	"text/tabwriter"
)

// A page collects text. All of it passes through Plain, so users' names cannot
// steer the terminal or forge a line.
type page struct {
	text bytes.Buffer
}

// row adds cells that align with those of the rows around it.
func (p *page) row(cells ...string) {
	for i, cell := range cells {
		if i > 0 {
			p.text.WriteByte('\t')
		}
		p.text.WriteString(Plain(cell))
	}
	p.text.WriteByte('\n')
}

// line adds a line, which ends the alignment of the rows above it.
func (p *page) line(text string) { p.row(text) }

func (p *page) writeTo(w io.Writer) error {
	var aligned strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	if _, err := p.text.WriteTo(table); err != nil {
		return err
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for line := range strings.Lines(aligned.String()) {
		if _, err := io.WriteString(w, strings.TrimRight(line, " \n")+"\n"); err != nil {
			return err
		}
	}
	return nil
}
