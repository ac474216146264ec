package proofcheck

import (
	"errors"
	"slices"

	"github.com/rkbsverify/rkbsverify/internal/load"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

// A Problem is a network, its data and one training step, all held exactly. It
// does not change, and may be checked from several goroutines.
type Problem struct {
	net   *network.Problem
	facts []Fact
}

// A Fact is one thing that was understood of a problem's description.
type Fact struct {
	Topic   string // such as "layers", "loss" or "step"
	Text    string
	Assumed bool // a default, not something that was said
}

// Files describes a problem as the command `verify check` does. Each field is
// the argument or flag of that name, as typed, and empty if it is not given.
// The zero value is the built-in iris network.
type Files struct {
	Model, Data, After                   string
	Activations, Targets, Alphas, Layers []string
	Loss, Step, Rate, Layout             string
	Rows                                 int
	Betas                                []string
	Gamma                                string

	// These are for [CompareFramework] and [MakeNetworkVectors]. Operator is --op, and takes the place of Model.
	Labels, Operator string
	Attributes       []string

	// Jobs is the most threads that read an array of rows. 0 means all cores.
	Jobs int
}

// Load reads a problem from files.
func Load(files Files) (*Problem, error) {
	net, facts, err := load.Problem(load.Request(files))
	if err != nil {
		return nil, err
	}
	return newProblem(net, facts), nil
}

// ParseProblem reads the contents of a problem file.
func ParseProblem(data []byte) (*Problem, error) {
	net, err := load.DecodeProblem("problem", data)
	if err != nil {
		return nil, err
	}
	return newProblem(net, load.Describe(net)), nil
}

func newProblem(net *network.Problem, facts []load.Fact) *Problem {
	return &Problem{net: net, facts: toFacts(facts)}
}

func toFacts(facts []load.Fact) (out []Fact) {
	for _, f := range facts {
		out = append(out, Fact(f))
	}
	return out
}

// blank reports whether p is nil or the zero Problem.
func (p *Problem) blank() bool { return p == nil || p.net == nil }

// Facts returns what was understood: the layers, activations, loss, step and
// rows, and which of that was assumed. A nil Problem has none.
func (p *Problem) Facts() []Fact {
	if p == nil {
		return nil
	}
	return slices.Clone(p.facts)
}

// MarshalJSON returns p as a problem file, which ParseProblem reads back exactly.
func (p *Problem) MarshalJSON() ([]byte, error) {
	if p.blank() {
		return nil, errors.New("there is no problem; get one from NewProblem or Load")
	}
	return load.EncodeProblem(p.net), nil
}
