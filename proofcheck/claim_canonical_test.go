package proofcheck

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
)

func TestScalingErrataFigures(t *testing.T) {
	for claim, figures := range map[*Claim]map[string]string{
		uniformPrintedClaim:    {"printed": "0.003194"},
		canonicalPrintedClaim:  {"chi": "0.046306", "surplus": "-1.1524"},
		normPrintedClaim:       {"norm": "0.575915", "printed": "0.2235769", "correct": "0.575915"},
		phiPrintedClaim:        {"argument": "2.837", "radius": "2.573"},
		stationaryPrintedClaim: {"residual": "0.075814"},
	} {
		r := mustCheck(t, claim.Erratum.Counterexample(), Options{}, claim.ID).Results[0]
		if r.Verdict != Fails {
			t.Fatalf("%s %s: %s", r.ID, r.Verdict, r.Detail)
		}
		for name, want := range figures {
			row := r.Value(name)[0]
			x := row[len(row)-1].Float64()
			if name == "surplus" {
				x *= 1e10
			}
			if !strings.HasPrefix(fmt.Sprintf("%.12f", x), want) {
				t.Errorf("%s %s = %v, want %s…", r.ID, name, x, want)
			}
		}
	}
}

var suggestedAlpha = regexp.MustCompile(`--alpha (\S+)`)

func TestSuggestedAlphaRestoresBalance(t *testing.T) {
	sgd := modelFiles("iris-tanh", "tanh")
	paper, after := sgd, sgd
	paper.Step, after.After = "paper", "../testdata/models/iris-tanh/model_after.safetensors"
	for _, files := range []Files{sgd, paper, after} {
		for _, id := range []string{"scaling.canonical", "scaling.uniform"} {
			r := mustCheck(t, mustLoad(t, files), Options{}, id).Results[0]
			if id == "scaling.canonical" && files.Step == "" && !strings.Contains(r.Detail, "negative at neurons 0 and 7; no canonical scaling exists") {
				t.Errorf("the detail is %q", r.Detail)
			}
			match := suggestedAlpha.FindStringSubmatch(r.Detail)
			if match == nil {
				t.Fatalf("%s %s: %s", id, r.Verdict, r.Detail)
			}
			mended := files
			mended.Alphas = strings.Split(match[1], ",")
			if r = mustCheck(t, mustLoad(t, mended), Options{}, id).Results[0]; r.Verdict != Holds && r.Hypothesis != "step-size" {
				t.Errorf("%s with %s is %s: %s", id, match[0], r.Verdict, r.Detail)
			}
		}
	}
}

func TestAdviceOnRandomNetworks(t *testing.T) {
	suggestedRate, followed := regexp.MustCompile(`--lr ([^)]+)`), 0
	for seed := range uint64(150) {
		problem, err := NewProblem(randomSpec(rand.New(rand.NewPCG(seed, 1))))
		if err != nil {
			t.Fatal(err)
		}
		check := func() Result {
			return mustCheck(t, problem, Options{Digits: 10, MaxBits: 4000}, "scaling.canonical").Results[0]
		}
		r, advised := check(), false
		if match := suggestedAlpha.FindStringSubmatch(r.Detail); match != nil {
			for j, alpha := range strings.Split(match[1], ",") {
				problem.net.Layers[j].Alpha = exact.MustNumber(alpha)
			}
			r, advised = check(), true
		}
		if match := suggestedRate.FindStringSubmatch(r.Detail); match != nil {
			problem.net.Step.Rate = exact.MustNumber(match[1])
			r, advised = check(), true
		}
		if advised {
			if followed++; r.Verdict != Holds {
				t.Errorf("seed %d: after the advice it is %s: %s", seed, r.Verdict, r.Detail)
			}
		}
	}
	if followed < 10 {
		t.Errorf("only %d networks got advice", followed)
	}
}
