package proofcheck

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
)

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func mustLoad(t *testing.T, files Files) *Problem {
	t.Helper()
	p, err := Load(files)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func loadCase(t *testing.T, name string) *Problem {
	t.Helper()
	return mustLoad(t, Files{Model: "../testdata/cases/" + name + ".json"})
}

func modelFiles(name, activation string) Files {
	dir := "../testdata/models/" + name + "/"
	return Files{Model: dir + "model.safetensors", Data: dir + "data.csv", Activations: []string{activation}}
}

func mustCheck(t *testing.T, p *Problem, opts Options, globs ...string) *Report {
	t.Helper()
	var err error
	if opts.Claims == nil {
		if opts.Claims, err = Select(globs...); err != nil {
			t.Fatal(err)
		}
	}
	report, err := Check(t.Context(), p, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// asRows returns a number, a list or a list of lists from JSON as rows.
func asRows(v any) [][]any {
	list, ok := v.([]any)
	if !ok {
		return [][]any{{v}}
	}
	if _, nested := list[0].([]any); !nested {
		return [][]any{list}
	}
	var rows [][]any
	for _, row := range list {
		rows = append(rows, row.([]any))
	}
	return rows
}

// requireValues compares the first rows of got with reference values that were
// rounded to known digits, and requires got to have digits of its own.
func requireValues(t *testing.T, name string, got [][]exact.Ball, want any, known, digits int) {
	t.Helper()
	const prec = 512
	for r, row := range asRows(want) {
		if r >= len(got) || len(got[r]) != len(row) {
			t.Fatalf("%s: row %d has the wrong shape", name, r)
		}
		for i, text := range row {
			var truth, slack exact.Ball
			truth.SetNumber(exact.MustNumber(text.(string)), prec)
			truth.AddError(&truth, slack.Mul(&truth, slack.PowInt(exact.NewInt(10), int64(1-known), prec), prec))
			if x := &got[r][i]; !x.Overlaps(&truth) || !x.HasDigits(digits) {
				t.Errorf("%s[%d][%d] = %v, want %s", name, r, i, x, text)
			}
		}
	}
}

func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/cases/*.expected.json")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".expected.json")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var expected map[string]struct {
				Verdict    Verdict
				Hypothesis string
				Values     map[string]any
			}
			readJSON(t, path, &expected)
			for _, got := range mustCheck(t, loadCase(t, name), Options{Digits: 60, Claims: problemClaims()}).Results {
				want, ok := expected[got.ID]
				if !ok {
					if got.Verdict == Fails || got.Verdict == Undecided {
						t.Errorf("%s %s: %s", got.ID, got.Verdict, got.Detail)
					}
					continue
				}
				if got.Verdict != want.Verdict || got.Hypothesis != want.Hypothesis {
					t.Errorf("%s %s (%s), want %s: %s", got.ID, got.Verdict, got.Hypothesis, want.Verdict, got.Detail)
				}
				for value, rows := range want.Values {
					requireValues(t, got.ID+" "+value, got.Value(value), rows, 70, 60)
				}
			}
		})
	}
}

// problemClaims returns the claims of a default run that are about a network.
func problemClaims() (claims []*Claim) {
	all, _ := Select()
	for _, c := range all {
		if c.NeedsProblem {
			claims = append(claims, c)
		}
	}
	return claims
}

func TestTrainedModels(t *testing.T) {
	for name, activation := range map[string]string{"iris-tanh": "tanh", "digits-tanh": "tanh", "wine-gelu": "gelu", "digits-relu": "relu"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var truth map[string]any
			readJSON(t, "../testdata/models/"+name+"/truth.json", &truth)
			report := mustCheck(t, mustLoad(t, modelFiles(name, activation)), Options{Digits: 50}, "backprop", "identity")
			for _, r := range report.Results {
				if r.Verdict != Holds {
					t.Errorf("%s %s: %s", r.ID, r.Verdict, r.Detail)
				}
			}
			requireValues(t, "f", report.Result("identity").Value("f"), truth["outputs"], 50, 50)
			requireValues(t, "risk", report.Result("backprop").Value("risk"), truth["loss"], 50, 50)
		})
	}
}

func TestThreeKindsOfStep(t *testing.T) {
	var truth map[string]any
	readJSON(t, "../testdata/models/iris-tanh/truth.json", &truth)
	sgd := modelFiles("iris-tanh", "tanh")
	paper, after := sgd, sgd
	paper.Step, after.After = "paper", "../testdata/models/iris-tanh/model_after.safetensors"
	for key, files := range map[string]Files{"f_delta_exact_step": sgd, "f_delta_paper_step": paper, "f_delta_model_after": after} {
		r := mustCheck(t, mustLoad(t, files), Options{Digits: 50}, "identity").Results[0]
		if r.Verdict != Holds {
			t.Errorf("%s %s: %s", key, r.Verdict, r.Detail)
		}
		requireValues(t, key, r.Value("f_delta"), truth[key], 50, 50)
		requireValues(t, key, r.Value("inner"), truth[key], 50, 50)
	}
}
