package golden

import (
	"bytes"
	"encoding/json"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/rkbsverify/rkbsverify/exact"
)

// frozen is a sample of format 1. Files like it exist in users' repositories, so
// it must never be regenerated.
const frozen = "testdata/format1.json"

// edited returns the frozen sample with each old text replaced by the next one.
func edited(t *testing.T, oldNew ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(frozen)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(oldNew); i += 2 {
		if !bytes.Contains(data, []byte(oldNew[i])) {
			t.Fatalf("the sample has no %s", oldNew[i])
		}
		data = bytes.Replace(data, []byte(oldNew[i]), []byte(oldNew[i+1]), 1)
	}
	return data
}

func sample(t *testing.T, oldNew ...string) *File {
	t.Helper()
	f, err := parse(edited(t, oldNew...))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestSaveReadSaveKeepsBytes(t *testing.T) {
	f, err := Read(frozen)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "again.json")
	if err := f.Save(path); err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(edited(t)), string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestReadAsEditorsSave(t *testing.T) {
	path := filepath.Join(t.TempDir(), "windows.json")
	text := "\ufeff" + strings.ReplaceAll(string(edited(t)), "\n", "\r\n")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	got, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(sample(t), got); diff != "" {
		t.Error(diff)
	}
}

func TestDamagedFiles(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`golden/1`, `golden/2`, `"format" is "rkbsverify/golden/2"`},
		{`"report"`, `"other"`, `"kind" is "other"`},
		{`"digits": 5`, `"digits": 0`, `"digits" must be`},
		{`"digits": 5`, `"digits": 100001`, `"digits" must be`},
		{`"digits": 5`, `"digits": "5"`, `line 4, column 14: a JSON string`},
		{`"digits": 5,`, `"digits": 5`, `line 5, column 2`},
		{`"digits"`, `"digit"`, `unknown field "digit"`},
		{`"id": "list"`, `"id": "backprop"`, `appears twice`},
		{`"id": "list",`, ``, `claims[2] has no "id"`},
		{`"fails"`, `"undecided"`, `verdict "undecided"`},
		{`"0.33333"`, `"0.4"`, `backprop risk: enclosure is out of order`},
		{`"0.33333"`, `"NaN"`, `backprop risk: enclosure's lo`},
		{`"0.33333"`, `0.33333`, `backprop risk: want {"lo"`},
		{`"lo": "0.33333", `, ``, `backprop risk: enclosure's lo`},
		{`"1/2"`, `"1/3"`, `identity f[0][0]: enclosure is out of order`},
		{`{"lo": "-inf", "hi": "inf"}`, `null`, `list some[1]`},
		{`"none": []`, `"none": [[[]]]`, `list none: want`},
	} {
		if _, err := parse(edited(t, c.old, c.new)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s → %s: got %v, want %s", c.old, c.new, err, c.want)
		}
	}
	whole := bytes.TrimSpace(edited(t))
	for n := range whole {
		if _, err := parse(whole[:n]); err == nil {
			t.Fatalf("a file cut to %d bytes was read", n)
		}
	}
	for _, body := range []string{`"claims": [], "problem": {}`, `"claims": [{"id": "a", "verdict": "holds"}]`} {
		if _, err := parse([]byte(`{"format": "rkbsverify/golden/1", "kind": "report", "digits": 5, ` + body + `}`)); err == nil {
			t.Errorf("a file with only %s was read", body)
		}
	}
}

func differences(t *testing.T, saved, now *File) string {
	t.Helper()
	c, err := Compare(saved, now)
	if err != nil {
		t.Fatal(err)
	}
	var list []string
	for _, d := range c.Differences {
		list = append(list, d.Name+": "+d.Reason)
	}
	for _, id := range c.Undecided {
		list = append(list, id+": undecided")
	}
	if c.Matches() != (len(list) == 0) {
		t.Errorf("Matches is %v with %v", c.Matches(), list)
	}
	return strings.Join(list, "; ")
}

func TestCompare(t *testing.T) {
	const risk, zero = `"lo": "0.33333", "hi": "0.33334"`, `"lo": "-1.0000e-20", "hi": "1.0000e-20"`
	for _, c := range []struct {
		saved, now []string
		want       string
	}{
		{nil, nil, ""},
		{nil, []string{risk, `"lo": "0.3333333333", "hi": "0.3333333334"`}, ""},
		{nil, []string{risk, `"lo": "0.33334", "hi": "0.33335"`}, ""},
		{nil, []string{risk, `"lo": "0.333340000000000000000000000000000000001", "hi": "0.33335"`}, "backprop risk: moved"},
		{nil, []string{risk, `"lo": "0.33331", "hi": "0.33332"`}, "backprop risk: moved"},
		{nil, []string{`"hi": "0.50000", "exact": "1/2"`, `"hi": "0.50001", "exact": "500001/1000000"`}, "identity f[0][0]: moved"},
		{nil, []string{`0e+400000`, `0e+400001`, `1e+400000`, `1e+400001`}, "identity inner[1][0]: moved"},
		{nil, []string{risk, `"lo": "0.333", "hi": "0.334"`}, "backprop: undecided"},
		{nil, []string{`"fails"`, `"holds"`}, "list verdict: changed"},
		{nil, []string{`"radius"`, `"size"`}, "identity verdict: changed"},
		{nil, []string{`"series.tanh"`, `"other"`}, "series.tanh verdict: missing"},
		{nil, []string{`"risk"`, `"loss"`}, "backprop risk: missing; backprop loss: new"},
		{nil, []string{`{` + risk + `}`, `[{` + risk + `}]`}, "backprop risk: missing; backprop risk[0]: new"},
		{nil, []string{`null`, `[]`}, "identity inner[0]: changed"},
		{[]string{risk, `"lo": "0.33332", "hi": "0.33334"`}, nil, ""},
		{[]string{risk, `"lo": "0.3333", "hi": "0.3334"`}, nil, "backprop risk: too wide"},
		{[]string{risk, `"lo": "-inf", "hi": "inf"`}, nil, "backprop risk: too wide"},
		{[]string{`"lo": "-7.0001e-38", "hi": "-7.0000e-38"`, zero}, nil, "identity f[1][0]: too wide"},
		{nil, []string{zero, `"lo": "-1e-90", "hi": "1e-90"`}, ""},
		{[]string{zero, `"lo": "-1", "hi": "1"`, `e+400000`, ``, `e+400000`, ``}, []string{`e+400000`, ``, `e+400000`, ``}, "identity f[0][1]: too wide"},
	} {
		if got := differences(t, sample(t, c.saved...), sample(t, c.now...)); got != c.want {
			t.Errorf("saved %q, now %q: got %q, want %q", c.saved, c.now, got, c.want)
		}
	}
}

func TestUndecidedRun(t *testing.T) {
	now := sample(t)
	now.Claims[1] = Claim{ID: "identity", Verdict: "undecided"}
	if got := differences(t, sample(t), now); got != "identity: undecided" {
		t.Errorf("got %q", got)
	}
	if err := now.Write(new(bytes.Buffer)); err == nil {
		t.Error("an undecided run was written")
	}
	now = sample(t, `"0.33333"`, `"0.4"`, `"0.33334"`, `"0.9"`)
	now.Claims[0].Verdict = "undecided"
	if got := differences(t, sample(t), now); got != "backprop risk: moved; backprop: undecided" {
		t.Errorf("got %q", got)
	}
}

func TestCompareNeedsTheSavedDigits(t *testing.T) {
	if _, err := Compare(sample(t), sample(t, `"digits": 5`, `"digits": 4`)); err == nil {
		t.Error("4 digits confirmed 5")
	}
}

// A value matches itself at any higher precision, and not once it has moved by
// three units of the last saved digit.
func TestSensitivity(t *testing.T) {
	file := func(q *big.Rat, digits int) *File {
		var x exact.Ball
		x.SetRat(q, exact.DigitsToBits(digits)+6)
		v := NewValue(0, [][]exact.Ball{{x}}, digits)
		return &File{digits, []Claim{{ID: "c", Verdict: "holds", Values: map[string]Value{"v": v}}}, json.RawMessage("{}")}
	}
	rapid.Check(t, func(r *rapid.T) {
		q := big.NewRat(rapid.Int64Range(1, 1e9).Draw(r, "p"), rapid.Int64Range(1, 1e9).Draw(r, "q"))
		digits := rapid.IntRange(1, 80).Draw(r, "digits")
		more := digits + rapid.IntRange(0, 40).Draw(r, "more")
		if got := differences(t, file(q, digits), file(q, more)); got != "" {
			r.Fatalf("the same value: %s", got)
		}
		shift := new(big.Rat).SetFrac(big.NewInt(30), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil))
		moved := shift.Add(q, shift.Mul(shift, q))
		if got := differences(t, file(q, digits), file(moved, more+2)); got != "c v: moved" {
			r.Fatalf("a moved value: %q", got)
		}
	})
}

func TestDifferenceShowsWholeValues(t *testing.T) {
	long := "[0." + strings.Repeat("142857", 60)
	d := Difference{"identity f[0][1]", "moved", long + "1, 1]", long + "2, 1]"}
	for _, want := range []string{d.Name, d.Saved, d.Now} {
		if !strings.Contains(d.String(), want) {
			t.Errorf("no %s in %s", want, d)
		}
	}
}
