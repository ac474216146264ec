package load

import (
	"fmt"
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
)

// setPenalty applies --beta and --gamma, which weigh the total variation.
func (m *model) setPenalty(req Request) error {
	if req.Gamma != "" {
		gamma, err := positiveFlag("--gamma", req.Gamma)
		if err != nil {
			return err
		}
		m.Gamma = &gamma
	}
	var given []exact.Number
	for _, text := range req.Betas {
		beta, err := positiveFlag("--beta", text)
		if err != nil {
			return err
		}
		given = append(given, beta)
	}
	hidden, neurons := m.Layers[:len(m.Layers)-1], 0
	for j := range hidden {
		neurons += hidden[j].Outputs()
	}
	switch len(given) {
	case 0:
	case neurons:
		for j := range hidden {
			hidden[j].Beta, given = given[:hidden[j].Outputs()], given[hidden[j].Outputs():]
		}
	case 1, len(hidden):
		for j := range hidden {
			hidden[j].Beta = slices.Repeat([]exact.Number{given[j%len(given)]}, hidden[j].Outputs())
		}
	default:
		return fmt.Errorf("--beta has %d values; give one for all, one for each of the %s, or one for each of the %s",
			len(given), count(len(hidden), "hidden layer"), count(neurons, "hidden neuron"))
	}
	return nil
}

func positiveFlag(flag, text string) (exact.Number, error) {
	n, err := exact.ParseNumber(text)
	if err == nil {
		err = positive(n)
	}
	if err != nil {
		return n, fmt.Errorf("%s: %w", flag, err)
	}
	return n, nil
}
