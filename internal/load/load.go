// Package load turns users' files and flags into a network.Problem.
//
// Every number is read exactly. Where a file allows two readings, loading stops
// with a message that names the place, the cause and the remedy.
package load

import (
	_ "embed"
	"errors"
	"fmt"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

// Limits on a problem. docs/limits.md states them.
const (
	maxNumbers = 100_000_000 // in one model, or in the rows used of one table
	maxLayers  = 1000
)

// A Request holds the arguments and flags of a check as typed. A field that is
// empty was not given.
type Request struct {
	Model, Data, After                   string
	Activations, Targets, Alphas, Layers []string
	Loss, Step, Rate, Layout             string
	Rows                                 int
	Betas                                []string
	Gamma                                string
	Labels, Operator                     string
	Attributes                           []string
	Jobs                                 int
}

// A model is what a model file says. Of its problem, the form and the layers'
// numbers are always set. Activations, data, loss and step are set if the file
// stores them.
type model struct {
	network.Problem
	origin
	file    string
	classes classSource // the file's own list, or that of --after

	weightsOnly bool // the file cannot show how its layers are joined
	graph       bool // the file shows the whole computation, which flags can only confirm
	folded      bool // the layers include other nodes, so their numbers are not the file's tensors
}

// Fisher's Iris data, and a network trained on it; see iris/README.md.
var (
	//go:embed iris/model.safetensors
	irisModel []byte
	//go:embed iris/data.csv
	irisData []byte
)

// Problem reads the files of req and applies its flags. The facts say what was
// understood, and which of that was assumed. Without a model it uses the
// built-in iris network.
func Problem(req Request) (*network.Problem, []Fact, error) {
	return described(req.chain((*model).setData))
}

func described(m *model, err error) (*network.Problem, []Fact, error) {
	if err != nil {
		return nil, nil, err
	}
	return &m.Problem, m.facts(&m.Problem), nil
}

func (req Request) chain(setData func(*model, Request) error) (*model, error) {
	if req.Labels != "" || req.Operator != "" || len(req.Attributes) > 0 {
		return nil, errors.New("--labels, --op and --attr are only for compare and golden network")
	}
	m, err := req.problem(setData)
	if err == nil && m.weightsOnly && req.Model != "" {
		m.note("the file cannot show a skip connection or other work in forward; verify compare tests for that")
	}
	return m, err
}

func (req Request) checkRows() error {
	if req.Rows < 0 {
		return fmt.Errorf("--rows %d: give a number of rows from 1", req.Rows)
	}
	return nil
}

func (req Request) problem(setData func(*model, Request) error) (*model, error) {
	if err := req.checkRows(); err != nil {
		return nil, err
	}
	if req.Model == "" && len(req.Activations) == 0 {
		req.Activations = []string{"tanh"}
	}
	m, err := req.readModel(req.Model)
	if err != nil {
		return nil, err
	}
	data := func(req Request) error { return setData(m, req) }
	for _, apply := range []func(Request) error{m.setActivations, m.setAlphas, m.setPenalty, m.setStep, data, m.setSigmoidAside} {
		if err := apply(req); err != nil {
			return nil, err
		}
	}
	if err := m.Validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", m.file, err)
	}
	return m, nil
}

func (m *model) inputs() int  { return m.Layers[0].Inputs() }
func (m *model) outputs() int { return m.Layers[len(m.Layers)-1].Outputs() }

func notChain(format string, args ...any) error {
	return fmt.Errorf(format+"; only a chain of fully connected layers can be checked, so export just that part", args...)
}

// plainLayer returns a framework's layer, in which α says whether there is a bias.
func plainLayer(name string, weights network.Table, bias []exact.Number) network.Layer {
	if bias == nil {
		return network.Layer{Name: name, Params: network.Params{Weights: weights, Bias: make([]exact.Number, weights.Cols)}}
	}
	return network.Layer{Name: name, Params: network.Params{Weights: weights, Bias: bias}, Alpha: one}
}

const divergedRemedy = "training may have diverged, so use an earlier checkpoint"
