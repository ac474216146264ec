package proofcheck_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/proofcheck"
)

func Example() {
	problem, err := proofcheck.NewProblem(proofcheck.Spec[float64]{
		Layers: []proofcheck.Layer[float64]{
			{Weights: [][]float64{{1, -0.5}, {0.25, 2}}, Bias: []float64{0, 0.125}, Activation: "tanh"},
			{Weights: [][]float64{{0.75, -1}}, Bias: []float64{0.5}},
		},
		X: [][]float64{{0.5, -1}, {1, 0.25}}, Y: [][]float64{{1}, {0}},
	})
	if err != nil {
		log.Fatal(err)
	}
	report, _ := proofcheck.Check(context.Background(), problem, proofcheck.Options{Digits: 40})
	identity := report.Result("identity")
	fmt.Println(identity.Verdict, identity.Value("f_delta")[0][0].Text(40))
	// Output: holds -0.03105304013385196307156644976128912663176
}

// A claim of one's own runs under the same driver, which finds the precision.
func ExampleClaim() {
	almost := &proofcheck.Claim{
		ID: "ramanujan",
		Run: func(p *proofcheck.Pass) error {
			var x, pi exact.Ball
			x.Sqrt(exact.NewInt(163), p.Prec())
			x.Exp(x.Mul(&x, pi.Pi(p.Prec()), p.Prec()), p.Prec())
			p.Equal(proofcheck.At("exp(π√163)"), &x, exact.NewInt(262537412640768744))
			return nil
		},
	}
	report, _ := proofcheck.Check(context.Background(), nil, proofcheck.Options{Digits: 32, Claims: []*proofcheck.Claim{almost}})
	fmt.Println(report.Results[0].Verdict, report.Results[0].Witness.Margin.Text(5))
	// Output: fails 7.4993e-13
}

func ExampleReduce() {
	problem, err := proofcheck.NewProblem(proofcheck.Spec[float64]{
		Layers: []proofcheck.Layer[float64]{
			{Weights: [][]float64{{1}, {2}, {1}}, Bias: []float64{0, 1, 2}, Activation: "relu"},
			{Weights: [][]float64{{1, -1, 2}}},
		},
		X: [][]float64{{1}, {2}}, Y: [][]float64{{0}, {0}},
	})
	if err != nil {
		log.Fatal(err)
	}
	r, err := proofcheck.Reduce(context.Background(), problem, proofcheck.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.WidthsBefore, r.WidthsAfter, r.MaxOutputChange.IsZero())
	// Output: [3] [2] true
}
