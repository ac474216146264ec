package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/rkbsverify/rkbsverify/internal/goldenfile"
	"github.com/rkbsverify/rkbsverify/internal/load"
	"github.com/rkbsverify/rkbsverify/internal/oracle"
	"github.com/rkbsverify/rkbsverify/internal/vectors"
)

// maxVectors limits the inputs of golden make.
const maxVectors = 10_000_000

// A vectorMaker holds the flags of golden make.
type vectorMaker struct {
	*vectorOutput
	from, to, inputs word
	count, seed      int
}

func goldenMakeCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "make EXPR -o FILE",
		Short: "Write test vectors for a function of x",
		Long: `Write test vectors for a function of x: each input, the correctly rounded
result, and an enclosure of the true result to --digits.

The inputs are --count seeded values, one in every binade that those miss, and the
edges with their neighbours: the range's ends, zeros, subnormals, and the points
where the result saturates, overflows, underflows or leaves its domain.

` + vectorFormatsHelp + "\n\n" + languageHelp(),
		Example: `  verify golden make tanh --type float32 --from -10 --to 10 --count 1000 -o tanh.json
  verify golden make 'diff(gelu(x), x)' --type bfloat16 --count 65536 -o dgelu.npz
  verify golden make exp --inputs hard.csv -o exp_test.go --package mymath --name expCases`,
		Args: positional(1, 1),
	}
	m := &vectorMaker{vectorOutput: newVectorOutput(s, cmd), from: "-inf", to: "inf", count: 1000}
	f := cmd.Flags()
	f.Var(&m.from, "from", "take inputs from `A`, a number, an expression or -inf")
	f.Var(&m.to, "to", "take inputs up to `B`")
	f.Var(count{&m.count, 0, maxVectors}, "count", "take `N` seeded inputs; the edges come on top")
	f.Var(count{&m.seed, 0, math.MaxInt32}, "seed", "choose the inputs by the seed `N`")
	f.Var(&m.inputs, "inputs", "take the inputs from `FILE` instead: a table's column x, or an array")
	cmd.RunE = s.action(func(ctx context.Context, args []string) (status, error) {
		if m.inputs != "" && slices.ContainsFunc([]string{"from", "to", "count", "seed"}, f.Changed) {
			return statusBadInput, errors.New("--inputs gives all the inputs; leave out --from, --to, --count and --seed")
		}
		return m.finish(ctx, m.fill(ctx, args[0]))
	})
	return cmd
}

func (m *vectorMaker) fill(ctx context.Context, expression string) error {
	flags := []string{"--from", string(m.from), "--to", string(m.to), "--count", strconv.Itoa(m.count), "--seed", strconv.Itoa(m.seed)}
	if m.inputs != "" {
		flags = []string{"--inputs", filepath.Base(string(m.inputs))}
	}
	if err := m.begin(goldenfile.Vectors, "make", expression, flags, string(m.inputs)); err != nil {
		return err
	}
	m.set.Expression = expression
	options := m.vectorOptions(m.digits)
	f, err := m.set.Function(options)
	if err != nil {
		return err
	}
	var inputs []float64
	if m.inputs != "" {
		inputs, err = m.readInputs()
	} else {
		inputs, err = m.sample(ctx, f)
	}
	if err != nil {
		return err
	}
	if err := m.checkSize(len(inputs)); err != nil {
		return err
	}
	return m.set.Fill(ctx, f, inputs, options)
}

func (m *vectorMaker) sample(ctx context.Context, f *oracle.Function) (inputs []float64, err error) {
	t := m.set.Type
	sample := vectors.Sample{Type: t, Count: m.count, Seed: uint64(m.seed)}
	if sample.From, err = vectors.End(t, string(m.from), false); err != nil {
		return nil, fmt.Errorf("--from: %w", err)
	}
	if sample.To, err = vectors.End(t, string(m.to), true); err != nil {
		return nil, fmt.Errorf("--to: %w", err)
	}
	if sample.From > sample.To {
		return nil, fmt.Errorf("there is no %s from %s to %s; mend --from or --to", t.Name, m.from, m.to)
	}
	return vectors.Inputs(ctx, sample, func(x float64) (float64, error) { return f.Round(ctx, x, t) })
}

func (m *vectorMaker) readInputs() ([]float64, error) {
	rows, err := load.OpenFloats(m.set.Type, []string{string(m.inputs)}, "x")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var inputs []float64
	for len(inputs) <= maxVectors {
		row, err := rows.Next()
		if err != nil {
			return nil, err
		}
		if row == nil {
			for _, note := range rows.Notes {
				m.message(note.Text)
			}
			return inputs, nil
		}
		inputs = append(inputs, row[0])
	}
	return nil, fmt.Errorf("%s: it has more than the limit of %d inputs; split it", m.inputs, maxVectors)
}
