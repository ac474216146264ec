package rkbs

import (
	"context"
	"errors"
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/internal/real/calc"
	"github.com/rkbsverify/rkbsverify/internal/real/lazy"
)

// ErrNoWindow means that no part of a step was found to meet both lemmas.
var ErrNoWindow = errors.New("the work limit was reached: no multiple of the step has a scaling; rescale the weights or the data")

// RootSigma returns √σ̄ of the last layer or, where σ̄ is known only to 1%, an exact number above it.
func (b Box) RootSigma(prec uint) *exact.Ball {
	sigma := b[len(b)-1].SigmaMax
	if sigma.Accuracy() < int64(prec)/2 {
		sigma = new(exact.Ball).Upper(sigma, 2*prec)
	}
	return calc.Prec(prec).Sqrt(sigma)
}

// Bounds returns √σ̄ ‖Ψ‖ and √σ̄/m².
//
// Under a scaling that meets Lemma 1, ‖Φ_i(x)‖² ≤ σ̄ on the box, so the first bounds ‖f_Δ(x)‖₂.
// Let Ψ^q hold the coordinates of Ψ_i of degree q in the step, so that ⟨Φ_i, Ψ¹⟩ is the linear
// part. If one scaling meets both lemmas for m ≥ 1 times the step, then Σ m^2q ‖Ψ^q‖² ≤ 1, and the
// degrees from 2 on have a length of at most 1/m². So without a kink the second bounds what the
// linear part misses in each output.
func (b Box) Bounds(psi *Psi, m *exact.Ball, prec uint) (change, miss *exact.Ball) {
	c, root := calc.Prec(prec), b.RootSigma(prec)
	return c.Mul(root, c.Root(psi.Total(prec))), c.Quo(root, c.Sqr(m))
}

// Pieces is a step that is cut into 2^Halvings equal parts, with one scaling that meets both
// lemmas for each of them.
type Pieces struct {
	Halvings int64
	Scaling  Scaling
	Psi      *Psi        // of each piece
	Multiple *exact.Ball // of the whole step that meets both lemmas, wherever a piece starts

	// Change bounds ‖f_Δ‖₂ on the box. Without a kink, Miss bounds each |f_Δ − linear|.
	Change, Miss *exact.Ball
}

// Cut cuts the step of m, which is move on net, into the fewest pieces that fit the window.
// box is that of any network with the same activations and inputs. guess is near the Multiple.
//
// The cost does not grow with the number Q of pieces. ‖Ψ‖ depends on the scaling and the piece's
// step alone, and Lemma 1's limit falls as any |W| or M grows. So a scaling that meets the
// lemmas for the largest |W| and M on the line meets them for every piece, and the bounds on the
// change add up to Q √σ̄ ‖Ψ‖.
//
// For the miss, take any Q with m′ = Q·Multiple ≥ 3/2. Each piece misses its own linear part by
// at most √σ̄/m′². From one piece to the next that part changes by Σ_{q≥2} q ⟨Φ_i, Ψ^q⟩, which is at
// most √σ̄ max q/m′^q = 2√σ̄/m′². The whole step's linear part is Q times the first piece's, so it
// misses by at most Σ_{p<Q} (1 + 2p) √σ̄/m′² = √σ̄/Multiple², whatever Q is.
func (m *Model) Cut(ctx context.Context, net *network.Net, move *network.Move, box Box, guess *exact.Ball) (*Pieces, error) {
	p, box := new(Pieces), m.reboxed(box, net)
	if p.Scaling = m.Window(box); p.Scaling == nil {
		m = m.hull()
		box = m.reboxed(box, hullNet(net, move.After))
	}
	var err error
	p.Multiple, err = LargestMultiple(guess, func(times *exact.Ball) (bool, error) { return m.Rough().Times(times).Window(box) != nil, ctx.Err() })
	switch {
	case err != nil:
		return nil, err
	case p.Scaling != nil:
		p.Multiple = calc.Prec(m.Prec).Max(p.Multiple, calc.Int(1))
	case p.Multiple.IsZero():
		return nil, ErrNoWindow
	default:
		p.Halvings = max(1-p.Multiple.Exponent(), 1)
		m = m.Times(p.Share())
		if p.Scaling = m.Window(box); p.Scaling == nil {
			return nil, ErrNoWindow
		}
	}
	var breach *Breach
	if p.Psi, breach = m.Lemma2Breach(p.Scaling); breach != nil || m.Lemma1Breach(box, p.Scaling) != nil {
		return nil, ErrNoWindow
	}
	p.Change, p.Miss = box.Bounds(p.Psi, p.Multiple, m.Prec)
	p.Change.Ldexp(p.Change, p.Halvings)
	return p, nil
}

// Share returns the part of the step that one piece is.
func (p *Pieces) Share() *exact.Ball { return new(exact.Ball).Ldexp(calc.Int(1), -p.Halvings) }

// At returns the model that starts at this share of m's step, and takes one piece.
func (p *Pieces) At(m *Model, start *exact.Ball) *Model {
	c, out := calc.Prec(m.Prec), m.Times(p.Share())
	for j, l := range m.Layers {
		out.Layers[j].W = l.DW.Scaled(start, uint(c)).Plus(l.W, uint(c))
	}
	return out
}

// hull returns m with each W replaced by the largest |W| along its step, which is at an end.
func (m *Model) hull() *Model {
	out := &Model{Layers: slices.Clone(m.Layers), Prec: m.Prec}
	for j, l := range m.Layers[1:] { // the first layer's W is in no bound
		before, after := l.W.Stored(), l.W.Plus(l.DW, m.Prec).Stored()
		out.Layers[j+1].W = lazy.Of(calc.Like(before, largerSizes(before.Data, after.Data, m.Prec)))
	}
	return out
}

// hullNet returns a network whose bounds on a box hold for each on the line from a to b.
func hullNet(a, b *network.Net) *network.Net {
	out := &network.Net{Activations: a.Activations, Prec: a.Prec, Maps: slices.Clone(a.Maps)}
	for j, f := range a.Maps[:len(a.Maps)-1] {
		if _, bounded := a.Activations[j].Bound(a.Prec); bounded {
			continue
		}
		bias := make([]exact.Ball, len(f.C))
		for i := range bias {
			bias[i].Union(&f.C[i], &b.Maps[j].C[i], a.Prec)
		}
		out.Maps[j] = network.NewAffine(calc.Like(f.A.Stored(), largerSizes(f.A.Stored().Data, b.Maps[j].A.Stored().Data, a.Prec)), bias, a.Prec)
	}
	return out
}

func largerSizes(x, y []exact.Ball, prec uint) []exact.Ball {
	out := calc.AbsAll(x)
	var size exact.Ball
	for i := range out {
		out[i].Max(&out[i], size.Abs(&y[i]), prec)
	}
	return out
}

// Complexities returns, for each output, the Rademacher complexity E √(εᵀK_ii ε)/N of the unit ball.
func (k *Kernel) Complexities(ctx context.Context) ([]exact.Ball, error) {
	own, err := k.diagonals(ctx)
	if err != nil {
		return nil, err
	}
	n, byOutput, out := k.trace.X[0].Rows, own.Transpose(), make([]exact.Ball, own.Cols)
	for i := range out {
		out[i] = *Rademacher(&exact.Matrix{Rows: n, Cols: n, Data: byOutput.Row(i)}, k.model.Prec)
	}
	return out, nil
}
