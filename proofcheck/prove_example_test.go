package proofcheck_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/rkbsverify/rkbsverify/proofcheck"
)

func ExampleProve() {
	for _, claim := range []string{"exp(x) >= 1 + x", "exp(-1e20*(x - 1/3)^2) < 1/2"} {
		proof, err := proofcheck.Prove(context.Background(), claim, []string{"x in [-5,5]"}, proofcheck.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(proof.Verdict)
		if c := proof.Counterexample; c != nil {
			fmt.Println("at", c.Point[0], "the left side is", c.Left.Enclosure.Exact)
		}
	}
	// Output:
	// holds
	// fails
	// at 1/3 the left side is 1
}

func ExampleProveFile() {
	proofs, err := proofcheck.ProveFile(context.Background(), "../examples/claims.txt", proofcheck.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range proofs {
		fmt.Println(p.Line, p.Verdict, p.Claim)
	}
	// Output:
	// 3 holds tanh(x) <= x
	// 4 holds x - x^3/3 <= tanh(x)
	// 5 holds tanh(x + y) < tanh(x) + tanh(y)
	// 6 holds abs(gelu(x) - gelu_tanh(x)) < 4.7324e-4
	// 7 holds diff(gelu(x), x) < 1.1289041451851548
}

func ExampleBound() {
	bounds, err := proofcheck.Bound(context.Background(), "x*exp(-x)", []string{"x in [0,5]"}, proofcheck.Options{Digits: 20})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(bounds.Max.Ball.Text(20), "at", bounds.Max.Point[0].RatString())
	// Output: 0.36787944117144232160 at 1
}

func ExampleReplay() {
	ctx := context.Background()
	proof, err := proofcheck.Prove(ctx, "tanh(x) <= x", []string{"x in [0,inf]"}, proofcheck.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var saved bytes.Buffer
	if err := proof.WriteCertificate(&saved); err != nil {
		log.Fatal(err)
	}
	again, err := proofcheck.Replay(ctx, saved.Bytes(), proofcheck.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(again.Claim, again.Ranges, again.Verdict)
	// Output: tanh(x) <= x [x in [0,inf]] holds
}
