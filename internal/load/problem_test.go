package load

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/series"
)

var sameValues = cmp.Options{
	cmp.Comparer(func(a, b exact.Number) bool { return a.Cmp(b) == 0 }),
	cmp.Comparer(func(a, b *series.Activation) bool { return a.Name() == b.Name() }),
}

// Users keep problem files, so testdata/problem_v1.json must never be edited.
func TestFrozenProblemFile(t *testing.T) {
	text := read(t, "testdata/problem_v1.json")
	p, err := DecodeProblem("p", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	l := p.Layers[0]
	got := fmt.Sprintln(p.Form == network.PlainForm, l.Name, l.Activation.Name(), l.Alpha, l.Params, p.Layers[1].Weights, p.X, p.Y, p.Loss, p.Step, p.Scaling[1])
	want := `true fc"1 tanh 2 {{1 2 [1/3 -0.1]} [0x1.999999999999ap-4 1e-400]} {2 2 [1 2 3 4]} {2 1 [0.5 -1]} {2 1 [1 0]} cross-entropy {sgd 0.01 []} {[3 4] [5 6] {2 2 [7 8 9 10]}}` + "\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	if diff := cmp.Diff(text, string(EncodeProblem(p))); diff != "" {
		t.Error(diff)
	}
}

func TestProblemsRoundTrip(t *testing.T) {
	requests := []Request{{Alphas: []string{"1/3"}}, {After: models + "iris-tanh/model_after.safetensors"}}
	for _, a := range series.Activations() {
		requests = append(requests, Request{Activations: []string{a.Name()}, Rows: 1})
	}
	paths, _ := filepath.Glob(cases + "*.json")
	for _, path := range paths {
		if !strings.HasSuffix(path, ".expected.json") {
			requests = append(requests, Request{Model: path})
		}
	}
	for _, req := range requests {
		p, _ := mustLoad(t, req)
		back, err := DecodeProblem("p", EncodeProblem(p))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(p, back, sameValues); diff != "" {
			t.Errorf("%+v: %s", req, diff)
		}
	}
}

const smallProblem = `{"format": "rkbsverify/problem/1",
"layers": [{"activation": "tanh", "alpha": 1, "weights": [[0.1]], "bias": [1e-400]}],
"data": {"x": [[1], [2]], "y": [3, 4]}, "loss": "mse", "step": {"lr": 0.5}}`

func TestFlagsOnProblemFile(t *testing.T) {
	small, given := write(t, "p.json", "\ufeff"+smallProblem), cases+"near-radius.json"
	later := write(t, "q.json", strings.Replace(smallProblem, "0.1", `"1/3"`, 1))
	bare := write(t, "b.json", strings.Replace(smallProblem, `, "loss": "mse", "step": {"lr": 0.5}`, "", 1))
	for want, req := range map[string]Request{
		"[1 2] [3 4] mse {paper 0.5 []}":                 {Model: small},
		"[1 2] [3 4] mse {sgd 0.01 []}":                  {Model: bare},
		"[1] [3] mse {paper 2 []}":                       {Model: small, Rows: 1, Rate: "2"},
		"[1 2] [3 4] mse {sgd 0.5 []}":                   {Model: small, Rows: 9, Step: "SGD"},
		"[7] [1] bce {paper 0.5 []}":                     {Model: small, Data: write(t, "d.csv", "7,1"), Loss: "bce"},
		"[1 2] [3 4] mse {given 0 [{{1 1 [7/30]} [0]}]}": {Model: small, After: later},
		"[0] [0] mse {given 0 [{{1 1 [0]} [-2.2]}]}":     {Model: given},
		"[0] [0] mse {paper 0.01 []}":                    {Model: given, Step: "paper"},
	} {
		p, _ := mustLoad(t, req)
		if got := strings.TrimSpace(fmt.Sprintln(p.X.Data, p.Y.Data, p.Loss, p.Step)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBadProblemFiles(t *testing.T) {
	for _, c := range [][3]string{
		{`"alpha"`, `"alhpa"`, `p.json: line 2, column 35: layers[0]: unknown key "alhpa"; the keys here are`},
		{`"loss": "mse"`, `"loss": "mse", "loss": "bce"`, `line 3, column 56: key "loss" appears twice`},
		{`"alpha": 1, `, ``, "layers[0].alpha: the key is missing"},
		{`"alpha": 1`, `"alpha": -1`, "negative"},
		{`"format": "rkbsverify/problem/1",`, ``, "format: the key is missing"},
		{`problem/1",`, `report/1", "digits": 3,`, `"rkbsverify/report/1" is not a problem format`},
		{`"tanh"`, `null`, `layers[0].activation: found "null"`},
		{`0.1`, `"NaN"`, "line 2, column 60: layers[0].weights[0][0] … finite"},
		{`0.1`, `1/3`, "line 2, column 61 … fractions in quotes"},
		{`[[0.1]]`, `[[0.1, 1], [2]]`, "weights[1]: it has 1 number; give 2"},
		{`[[0.1]]`, `[[]]`, "empty"},
		{`[1e-400]}`, `[0]}, {"activation": "tanh", "weights": [[1], [2]]}`, "layers[1].weights: it has 2 rows; give 1 … chain"},
		{`[[1], [2]]`, `[[1], [2, 3]]`, "data.x[1]: it has 2 numbers"},
		{`[3, 4]`, `[3]`, "data.y: it has 1 row; give 2"},
		{`"mse"`, `"cross-entropy"`, "data.y[0]: label 3 is out of range"},
		{`{"lr": 0.5}`, `{}`, `step: give either`},
		{`{"lr": 0.5}`, `{"layers": []}`, `step.layers: it has 0 objects; give 1`},
		{`0.5}`, `0.5}, "scaling": [{"mu2": [0]}]`, "scaling[0].mu2[0] … not positive"},
		{`0.5}`, `0.5}, "scaling": [{"mu2": [1, 1]}]`, "scaling[0].mu2: it has 2 numbers"},
		{`0.5}}`, `0.5}`, "line 3 … unexpected end"},
		{`0.1`, strings.Repeat("[", 50_000), "nested deeper than the limit"},
	} {
		wantError(t, Request{Model: write(t, "p.json", strings.Replace(smallProblem, c[0], c[1], 1))}, c[2])
	}
}
