package proofcheck

import (
	_ "embed"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/load"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

// The problems that refute the errata. Each file also runs with `verify check`.
var (
	//go:embed counterexamples/balanced.json
	balancedFile []byte
	//go:embed counterexamples/unbalanced.json
	unbalancedFile []byte
	//go:embed counterexamples/neuron.json
	neuronFile []byte
	//go:embed counterexamples/density.json
	densityFile []byte
)

// balancedProblem is a 1 → 2 → 1 tanh network whose step has a canonical scaling.
func balancedProblem() *Problem { return builtIn("balanced.json", balancedFile, nil) }

// slowBalancedProblem is balancedProblem at the learning rate 1e-5.
func slowBalancedProblem() *Problem {
	return builtIn("balanced.json --lr 1e-5", balancedFile, func(p *network.Problem) { p.Step.Rate = exact.MustNumber("1e-5") })
}

// unbalancedProblem is a 1 → 2 → 1 tanh network whose step has no canonical scaling.
func unbalancedProblem() *Problem { return builtIn("unbalanced.json", unbalancedFile, nil) }

// neuronProblem is one tanh neuron with one row.
func neuronProblem() *Problem { return builtIn("neuron.json", neuronFile, nil) }

// scaledNeuronProblem is neuronProblem with the scaling μ² = ½.
func scaledNeuronProblem() *Problem {
	return builtIn("neuron.json with μ² = 1/2", neuronFile, func(p *network.Problem) {
		p.Scaling = []network.LayerScaling{{Mu2: []exact.Number{exact.MustNumber("1/2")}}}
	})
}

// densityProblem moves only the bias of a neuron that has no outgoing weight.
func densityProblem() *Problem { return builtIn("density.json", densityFile, nil) }

// builtIn returns an embedded problem, after any change. It cannot fail on the
// embedded files, all of which the tests read.
func builtIn(name string, file []byte, change func(*network.Problem)) *Problem {
	net, err := load.DecodeProblem(name, file)
	if err != nil {
		panic(err)
	}
	if change != nil {
		change(net)
	}
	return newProblem(net, append([]load.Fact{{Topic: "model", Text: name}}, load.Describe(net)...))
}
