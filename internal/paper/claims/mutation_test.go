package claims_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/rkbsverify/rkbsverify/proofcheck"
)

// A mutation corrupts a quantity in the code that computes it: statement goes before the one
// line of file that has the text before. In it, nudge(x) changes the ball x in its twelfth
// digit, and timesPow2(x, e) multiplies it by 2^e, for an inequality with room to spare.
type mutation struct{ claims, file, before, statement string }

var mutations = []mutation{
	{"series.bernoulli series.sigma0", "series/bernoulli.go", "\treturn b\n", "b[12] = new(big.Rat).Mul(b[12], big.NewRat(1000001, 1000000))"},
	{"series.tanh", "series/bernoulli.go", "return b.SetFrac(num,", "num.Add(num, one)"},
	{"series.taylor", "series/increment.go", "return a.longIncrement(*z, *d, prec)", "d = nudge(new(exact.Ball).Set(d))"},
	{"series.taylor", "series/envelope.go", "higher, _ := a.onPieces(", "timesPow2(x, -1)"},
	{"series.poles", "series/tanh_poles.go", "return *sum.MulInt(sum,", "nudge(sum)"},
	{"series.sigma-max", "series/sigma_max.go", "return a.Sigma(calc.Int(0), calc.Int(0), zeta, prec)", "zeta = nudge(new(exact.Ball).Set(zeta))"},
	{"series.sigma-max", "series/sigma_max.go", "return a.Sigma(calc.Int(0), calc.Int(0), zeta, prec)", "return a.Sigma(calc.Int(1), calc.Int(1), zeta, prec)"},
	{"series.helpers", "series/helpers.go", "return *ratio.Mul(&ratio, y, prec)", "nudge(&ratio)"},
	{"backprop scaling.stationary", "internal/network/backward.go", "c.MulInto(delta.Data, t.Slope[j].Data)", "nudge(&delta.Data[0])"},
	{"identity identity.linear training.identity", "internal/paper/rkbs/inner.go", "\t\t\treturn p\n", "nudge(&p.Data[0])"},
	{"identity.features", "internal/paper/rkbs/features.go", "base = c.AppendScaled(c.AppendScaled(base, phi,", "nudge(&scale)"},
	{"identity.linear backprop scaling.stationary", "internal/network/derivative.go", "calc.Prec(n.Prec).MulInto(dz.Data,", "nudge(&dz.Data[0])"},
	{"identity.linear", "internal/paper/rkbs/inner.go", "return passed\n", "timesPow2(&b[0], -8)"},
	{"lemma1", "internal/paper/rkbs/norms.go", "*norm.At(r, i) = sums[lane]", "timesPow2(&sums[lane], 3)"},
	{"holder", "internal/paper/rkbs/norms.go", "*norm.At(r, i) = sums[lane]", "timesPow2(&sums[lane], -12)"},
	{"kernel kernel.features", "internal/paper/rkbs/norms.go", "*norm.At(r, i) = sums[lane]", "timesPow2(&sums[lane], -1)"},
	{"kernel", "internal/real/tanhsum/sums.go", "sums[i].Mul(&sums[i], &zeta[i], prec)", "nudge(&sums[i])"},
	{"norm.gradient", "internal/real/tanhsum/sums.go", "byZeta[i].Neg(&byZeta[i])", "nudge(&byZ[i])"},
	{"lemma2 kernel", "internal/paper/rkbs/norms.go", "p.T, p.U, p.Norm = append(p.T, t2)", "nudge(&norm[0])"},
	{"lemma2 norm.gradient scaling.canonical", "internal/paper/rkbs/norms.go", "\treturn t2\n", "nudge(&t2[0])"},
	{"window", "internal/paper/rkbs/norms.go", "\treturn t2\n", "for i := range t2 { timesPow2(&t2[i], -6) }"},
	{"window", "internal/paper/rkbs/box.go", "\treturn limits\n", "for i := range limits { timesPow2(&limits[i], 6) }"},
	{"window", "internal/paper/rkbs/window.go", "\t\treturn at(near), nil", "near += 3 * perOctave"},
	// The kernels' entries stay symmetric, and shrinking them keeps the matrices semidefinite.
	{"kernel kernel.features", "internal/paper/rkbs/kernel.go", "\t\treturn zeta\n", "if x != y { nudge(zeta) }"},
	{"kernel kernel.features", "internal/paper/rkbs/kernel.go", "\t\treturn zeta\n", "if i != i2 { nudge(zeta) }"},
	{"kernel.features", "internal/paper/rkbs/kernel.go", "\t\treturn zeta\n", "if i != i2 && x == y { nudge(zeta) }"},
	{"kernel.features", "internal/paper/rkbs/kernel.go", "\treturn gram, nil", "nudge(gram.At(0, 1)); nudge(gram.At(1, 0))"},
	{"kernel.features", "internal/paper/rkbs/kernel_steps.go", "u := c.Quo(sum, geometricMean(", "if left.db != right.db { nudge(sum) }"},
	{"kernel.features", "internal/paper/rkbs/kernel_steps.go", "u := c.Quo(sum, geometricMean(", "if i != i2 { nudge(sum) }"},
	{"kernel.features", "internal/paper/rkbs/kernel_steps.go", "\treturn &theta", "if i != i2 { timesPow2(&theta, -1) }"},
	{"kernel.determinant.printed", "internal/paper/rkbs/kernel.go", "\t\treturn zeta\n", "if i < i2 { zeta.Neg(zeta) }"},
	{"kernel.tangent", "internal/network/tangent_kernel.go", "*k.At(x, y, i, i2), *k.At(y, x, i2, i) =", "if x != y && i != i2 { nudge(&entry) }"},
	{"kernel.tangent", "internal/network/tangent_kernel.go", "inputs[j].AddProduct(gram,", "if j == 0 { nudge(w) }"},
	{"kernel.tangent", "internal/network/run.go", "// A = W/√H, so ΔA", "nudge(rate)"},
	{"backprop.bound backprop.bound.printed", "internal/network/run.go", "// A = W/√H, so ΔA", "timesPow2(rate, 10)"},
	{"rademacher", "internal/paper/rkbs/kernel.go", "\treturn gram, nil", "gram.At(0, 1).Neg(calc.Prec(64).Sqrt(calc.Prec(64).Mul(gram.At(0, 0), gram.At(1, 1)))); gram.At(1, 0).Set(gram.At(0, 1))"},
	{"rademacher", "internal/paper/rkbs/rademacher.go", "return c.Quo(sum, calc.Int(int64(gram.Rows)", "timesPow2(sum, 3)"},
	{"norm.gradient", "internal/paper/rkbs/gradient.go", "\treturn byX, nil", "nudge(&byX.Data[0])"},
	{"norm.gradient scaling.uniform scaling.lambda scaling.canonical", "internal/paper/rkbs/norms.go", "out[j] = network.LazyAffine(weights, bias, m.Prec)", "nudge(&bias[0])"},
	{"scaling.uniform scaling.lambda scaling.tradeoff", "internal/paper/rkbs/uniform.go", "passed := c.Sum(h)", "nudge(&f.t[j][0])"},
	{"scaling.lambda scaling.tradeoff", "internal/paper/rkbs/canonical.go", `return c.Quo(c.Mul(calc.Int(4), &kappa), f.Top())`, "nudge(&kappa)"},
	{"scaling.canonical scaling.stationary", "internal/paper/rkbs/balance.go", "b.Surplus = append(b.Surplus, surplus)", "nudge(&surplus[0])"},
	{"deep.evaluation deep.lipschitz", "internal/paper/measure/measure.go", "m.Beta[f.A.Rows].SetInt64(", "for k := range m.Norms { timesPow2(&m.Norms[k], -3) }"},
	{"deep.shift", "internal/paper/measure/shift.go", "c.AddTo(bias, next.C)", "nudge(&bias[0])"},
	{"deep.shift", "internal/paper/measure/shift.go", "if s.Origin[j] = n.Activations[j].Value(", "continue"},
	{"identity.box training.change training.complexity", "internal/paper/rkbs/pieces.go", "return c.Mul(root, c.Root(psi.Total(prec)))", "timesPow2(root, -24)"},
	{"identity.box training.linear", "internal/paper/rkbs/pieces.go", "return c.Mul(root, c.Root(psi.Total(prec)))", "m = new(exact.Ball).Ldexp(m, 14)"},
	{"training.linear", "internal/network/sensitivity.go", "\treturn out\n", "nudge(&out.Data[0])"},
	{"training.complexity", "internal/paper/rkbs/pieces.go", "\treturn out, nil", "timesPow2(&out[0], -12)"},
	{"training.change training.complexity", "internal/paper/rkbs/pieces.go", "p.Change.Ldexp(p.Change, p.Halvings)", "timesPow2(p.Change, -p.Halvings)"},
	{"deep.optimality", "internal/network/backward.go", "\treturn g, err", "nudge(&g.Loss)"},
	{"deep.width", "internal/paper/measure/reduce.go", "\t\t\treturn r, nil", "r.Problem.Layers[1].Bias = []exact.Number{exact.MustNumber(`1e-12`), {}}"},
}

// mutantSource is added to each package that has mutations.
const mutantSource = `package %s

import (
	"os"

	"github.com/rkbsverify/rkbsverify/exact"
)

var mutant = os.Getenv("MUTANT")

func timesPow2(x *exact.Ball, e int64) { x.Ldexp(x, e) }

func nudge(x *exact.Ball) *exact.Ball {
	return x.Sub(x, new(exact.Ball).Ldexp(x, -40), 300)
}
`

// buildMutants builds the command with every mutation, each switched on by its number in MUTANT.
func buildMutants(t *testing.T) string {
	dir, sources := t.TempDir(), map[string]string{}
	for n, m := range mutations {
		path, _ := filepath.Abs("../../../" + m.file)
		if sources[path] == "" {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			sources[path] = strings.ReplaceAll(string(source), "\r\n", "\n")
		}
		source := sources[path]
		if found := strings.Count(source, m.before); found != 1 {
			t.Fatalf("%s has %q %d times", m.file, m.before, found)
		}
		line := strings.LastIndex(source[:strings.Index(source, m.before)], "\n") + 1
		// The anchors of later mutations must not match this one's text.
		guarded := strings.ReplaceAll(fmt.Sprintf("if mutant == `%d` { %s }\n", n, m.statement), "return ", "return/**/ ")
		sources[path] = source[:line] + guarded + source[line:]
		sources[filepath.Join(filepath.Dir(path), "mutant.go")] = fmt.Sprintf(mutantSource, filepath.Base(filepath.Dir(path)))
	}
	write := func(name string, data []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	replace := map[string]string{}
	for path, source := range sources {
		replace[path] = write(fmt.Sprint(len(replace), ".go"), []byte(source))
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": replace})
	program := filepath.Join(dir, "verify.exe")
	if out, err := exec.Command("go", "build", "-overlay", write("overlay.json", overlay), "-o", program, "../../../cmd/verify").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

func TestEveryClaimFailsOnCorruptedCode(t *testing.T) {
	all, _ := Select("*", "training.*")
	mutated := func(c *Claim) bool {
		return slices.ContainsFunc(mutations, func(m mutation) bool { return slices.Contains(strings.Fields(m.claims), c.ID) })
	}
	for _, c := range all {
		if !mutated(c) {
			t.Errorf("%s has no mutation", c.ID)
		}
	}
	if testing.Short() {
		t.Skip("the mutants need a build of their own")
	}
	program := buildMutants(t)
	verdict := func(mutant, claim string) Verdict {
		problem := cmp.Or(map[string]string{"deep.optimality": "counterexamples/offset.json", "deep.shift": "../../../testdata/cases/mixed.json"}[claim], "counterexamples/two-outputs.json")
		cmd := exec.Command(program, "check", problem, "--claim", claim, "--digits", "20", "--max-bits", "300", "--json", "-")
		if strings.HasPrefix(claim, "training.") { // a step that needs pieces
			cmd.Args = slices.Replace(cmd.Args, 1, 2, "training", "--steps", "1", "--lr", "100")
		}
		cmd.Env = append(os.Environ(), "MUTANT="+mutant)
		out, _ := cmd.Output()
		var report struct{ Claims []struct{ Verdict Verdict } }
		if err := json.Unmarshal(out, &report); err != nil {
			t.Fatalf("%s with mutant %q: %v", claim, mutant, err)
		}
		return report.Claims[0].Verdict
	}
	for _, c := range Claims() {
		if mutated(c) {
			if got := verdict("", c.ID); got != Holds {
				t.Errorf("left alone, %s is %s", c.ID, got)
			}
		}
	}
	for n, m := range mutations {
		for _, claim := range strings.Fields(m.claims) {
			if got := verdict(fmt.Sprint(n), claim); got != Fails {
				t.Errorf("%s is %s with %q in %s", claim, got, m.statement, m.file)
			}
		}
	}
}
