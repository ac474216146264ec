package rkbs

import (
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/lazy"
)

// columnSquares returns ‖a_:i‖² for each column i.
func (m *Model) columnSquares(a *lazy.Matrix) []exact.Ball {
	out := make([]exact.Ball, a.Cols)
	var scratch []exact.Ball
	for i := range out {
		column := a.ReadColumn(&scratch, i)
		out[i].Dot(column, column, m.Prec)
	}
	return out
}

// rowSquares returns ‖a_k:‖² for each row k.
func (m *Model) rowSquares(a *lazy.Matrix) []exact.Ball {
	out := make([]exact.Ball, a.Rows)
	for k := range out {
		out[k].Dot(a.Row(k), a.Row(k), m.Prec)
	}
	return out
}

// held returns 2Δb_i² + 2‖ΔW_:i‖² for layer j: what T_i is before shadow weights,
// once ω_k² = ‖Ψ_k‖². It is also the t_i² of the paper's Theorem 1.
func (m *Model) held(j int) []exact.Ball {
	t := m.T2(j)
	if j > 0 {
		calc.Prec(m.Prec).AddTo(t, m.stepSquares(j))
	}
	return t
}

// A Balance is the condition under which a construction has a flow.
type Balance struct {
	// Surplus is what each hidden neuron holds, less what it must pass on.
	Surplus [][]exact.Ball

	model  *Model
	pools  []*exact.Ball         // those that pool has summed
	pooled bool                  // earlier layers can make up a deficit
	of     func(*Model) *Balance // the same condition for another step
}

// Balance returns the exact condition for a flow, which docs/canonical.md derives.
func (m *Model) Balance() *Balance {
	b := &Balance{model: m, pooled: true, of: (*Model).Balance}
	for j := range len(m.Layers) - 1 {
		surplus := m.held(j)
		for k, owed := range m.rowSquares(m.Layers[j+1].DW) {
			surplus[k].Sub(&surplus[k], &owed, m.Prec)
		}
		b.Surplus = append(b.Surplus, surplus)
	}
	return b
}

// deficits returns max(0, −c_k) for each neuron of layer j.
func (b *Balance) deficits(j int) []exact.Ball {
	out := make([]exact.Ball, len(b.Surplus[j]))
	for k := range out {
		out[k].Max(calc.Int(0), calc.Neg(&b.Surplus[j][k]), b.model.Prec)
	}
	return out
}

// pool returns the sum of the surpluses in the layers before j.
func (b *Balance) pool(j int) *exact.Ball {
	for c := calc.Prec(b.model.Prec); len(b.pools) <= j; {
		sum := new(exact.Ball)
		if n := len(b.pools); n > 0 {
			sum = c.Add(b.pools[n-1], c.Sum(b.Surplus[n-1]))
		}
		b.pools = append(b.pools, sum)
	}
	return b.pools[j]
}

// WholeLayer is the Neuron of a Breach that concerns a layer's total.
const WholeLayer = -1

// Breach returns nil if balance is proved. Otherwise it returns the first place
// that is proved to break it or, for want of one, the first that is in doubt. That
// is a neuron whose surplus (Limit) is not above 0, or a layer whose deficits
// (Value) are not below the surpluses before it (Limit).
func (b *Balance) Breach() (first *Breach) {
	for j := range b.Surplus {
		if found := b.breachIn(j); found != nil && found.Proved {
			return found
		} else if first == nil {
			first = found
		}
	}
	return first
}

func (b *Balance) breachIn(j int) (found *Breach) {
	if b.pooled && j > 0 {
		return below(j, WholeLayer, calc.Prec(b.model.Prec).Sum(b.deficits(j)), b.pool(j))
	}
	for k := range b.Surplus[j] {
		found = found.Or(below(j, k, calc.Int(0), &b.Surplus[j][k]))
	}
	return found
}

func nonZero(x exact.Ball) bool { return x.Sign() != 0 }

// Nondegenerate reports whether it is proved that no Δb is zero and that every
// hidden neuron has a non-zero outgoing ΔW. Balance is then necessary.
func (m *Model) Nondegenerate() bool { return m.allMove(nonZero) }

// Degenerate reports whether the opposite is proved.
func (m *Model) Degenerate() bool { return !m.allMove(func(x exact.Ball) bool { return !x.IsZero() }) }

func (m *Model) allMove(moves func(exact.Ball) bool) bool {
	for j, l := range m.Layers {
		if slices.ContainsFunc(l.DB, func(x exact.Ball) bool { return !moves(x) }) {
			return false
		}
		for k := range l.Inputs() {
			if j > 0 && !slices.ContainsFunc(l.DW.Row(k), moves) {
				return false
			}
		}
	}
	return true
}

// Flow returns a flow for a step whose balance is proved. Each hidden neuron
// passes on the share q of its surplus plus what it received. The next layer's
// deficits are served first, and the rest is spread evenly.
func (b *Balance) Flow() *Flow {
	m, c, q := b.model, calc.Prec(b.model.Prec), b.share()
	f := m.newFlow()
	var passed []exact.Ball
	for j, l := range m.Layers {
		hidden, received := j < len(b.Surplus), make([]exact.Ball, l.Width())
		if j > 0 {
			if hidden {
				received = b.deficits(j)
			}
			total := c.Sum(passed)
			each := c.Quo(c.Sub(total, c.Sum(received)), calc.Int(int64(l.Width())))
			for i := range received {
				received[i].Add(&received[i], each, m.Prec)
			}
			f.shadow2[j] = exact.NewMatrix(l.Inputs(), l.Width())
			for k := range passed {
				copy(f.shadow2[j].Row(k), c.Scaled(received, c.Quo(&passed[k], total)))
			}
		}
		f.t[j] = m.held(j)
		if c.AddTo(f.t[j], received); hidden {
			c.AddTo(received, b.Surplus[j])
			passed, f.kept[j] = c.Scaled(received, q), c.Scaled(received, c.Sub(calc.Int(1), q))
		}
	}
	return f
}

// share returns a q in [½, 1) that covers every deficit. Let S_j be the pool before
// layer j, D_j its deficits, and P_j what reaches it. P_{j+1} = q(P_j + S_{j+1} − S_j),
// so S_{j+1} − P_{j+1} = (1−q)S_{j+1} + q(S_j − P_j), and S_j − P_j ≤ (1−q) Σ_{l≤j} S_l.
// Hence P_j > D_j if 1−q is at most half of (S_j − D_j)/Σ_{l≤j} S_l.
func (b *Balance) share() *exact.Ball {
	c, least, pools := calc.Prec(b.model.Prec), calc.Int(1), calc.Int(0)
	for j := 1; j < len(b.Surplus); j++ {
		pool := b.pool(j)
		pools = c.Add(pools, pool)
		least = c.Min(least, c.Quo(c.Sub(pool, c.Sum(b.deficits(j))), pools))
	}
	return c.Sub(calc.Int(1), least.Ldexp(least, -1))
}
