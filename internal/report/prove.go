package report

import (
	"fmt"
	"io"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/plot"
	"github.com/rkbsverify/rkbsverify/proofcheck"
)

// Proofs is the result of proving one inequality, or those of a file.
type Proofs struct {
	File   string // "" for the one claim of a command line
	Digits int
	List   []*proofcheck.Proof

	plot.Gallery // for WriteHTML
}

// Verdict returns the verdict on all claims together: a failure wins over an undecided one.
func (r *Proofs) Verdict() proofcheck.Verdict {
	all := proofcheck.Holds
	for _, p := range r.List {
		if all == proofcheck.Holds || p.Verdict == proofcheck.Fails {
			all = p.Verdict
		}
	}
	return all
}

// WriteText writes each verdict with its evidence and, for a file, a summary.
func (r *Proofs) WriteText(w io.Writer) error {
	var p page
	tally := map[proofcheck.Verdict]int{}
	for _, proof := range r.List {
		tally[proof.Verdict]++
		head := fmt.Sprintf("%s: %s", proof.Verdict, subject(proof.Claim, proof.Domain))
		if r.File != "" {
			head = fmt.Sprintf("%s:%d: %s", r.File, proof.Line, head)
		}
		p.line(head)
		p.evidence(proof, r.Digits)
	}
	if r.File != "" {
		p.line("")
		p.line(fmt.Sprintf("%s: %s.", counted(len(r.List), "claim"), tallyText(tally)))
	}
	return p.writeTo(w)
}

// evidence adds a counterexample, or why and where a claim is undecided.
func (p *page) evidence(proof *proofcheck.Proof, digits int) {
	switch proof.Verdict {
	case proofcheck.Fails:
		p.counterexample(proof.Variables, proof.Counterexample, digits)
	case proofcheck.Undecided:
		p.row("", "because", proof.Reason)
		p.region("still open", proof.Variables, proof.Left)
	}
}

func (p *page) counterexample(names []string, c *proofcheck.Counterexample, digits int) {
	if len(names) > 0 {
		p.row("", "at", pointText(names, c.Point, 0))
	}
	if c.Undefined != "" {
		p.row("", "undefined", c.Undefined)
		return
	}
	p.row("", "left side", quantityText(c.Left, digits))
	p.row("", "right side", quantityText(c.Right, digits))
	p.row("", "margin", quantityText(c.Margin, min(digits, marginDigits)))
}

type proofJSON struct {
	Verdict        proofcheck.Verdict `json:"verdict"`
	Line           int                `json:"line,omitempty"`
	Claim          string             `json:"claim"`
	Ranges         []string           `json:"ranges"`
	Pieces         int                `json:"pieces,omitempty"`
	Counterexample map[string]string  `json:"counterexample,omitzero"`
	Undefined      string             `json:"undefined,omitempty"`
	Left           exact.Enclosure    `json:"left,omitzero"`
	Right          exact.Enclosure    `json:"right,omitzero"`
	Margin         exact.Enclosure    `json:"margin,omitzero"`
	Reason         string             `json:"reason,omitempty"`
	Region         *regionJSON        `json:"region,omitempty"`
}

// WriteJSON writes the one claim's result, or a file's verdict and its claims.
func (r *Proofs) WriteJSON(w io.Writer) error {
	var claims []proofJSON
	for _, p := range r.List {
		out := proofJSON{
			Verdict: p.Verdict, Line: p.Line, Claim: p.Claim, Ranges: append([]string{}, p.Ranges...),
			Pieces: p.Pieces, Reason: p.Reason, Region: newRegionJSON(p.Variables, p.Left),
		}
		if c := p.Counterexample; c != nil {
			out.Counterexample, out.Undefined = newPointJSON(p.Variables, c.Point, 0), c.Undefined
			out.Left, out.Right, out.Margin = c.Left.Enclosure, c.Right.Enclosure, c.Margin.Enclosure
		}
		claims = append(claims, out)
	}
	if r.File == "" {
		return JSON(claims[0])(w)
	}
	return JSON(struct {
		Verdict proofcheck.Verdict `json:"verdict"`
		File    string             `json:"file"`
		Claims  []proofJSON        `json:"claims"`
	}{r.Verdict(), r.File, claims})(w)
}
