// Package compare scores a framework's outputs and gradients against the true
// ones, and against a bound on what rounding can explain. It also rounds the true
// ones correctly, as test vectors.
package compare

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/floats"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

// Cast returns p as a framework holds it in type t: in plain form, with its data
// and weights rounded to nearest. It also reports whether that changed a weight.
func Cast(p *network.Problem, t floats.Type) (cast *network.Problem, changed bool, err error) {
	c := *p
	c.Form, c.Scaling, c.Layers = network.PlainForm, nil, nil
	table := func(what string, rows, cols int, entry func(i int) float64) network.Table {
		out := network.NewTable(rows, cols)
		for i := range out.Data {
			v := entry(i)
			if math.IsInf(v, 0) || v != v {
				err = cmp.Or(err, fmt.Errorf("%s, entry [%d, %d] has no finite %s; use a wider --type", what, i/cols, i%cols, t.Name))
				continue
			}
			out.Data[i], _ = exact.FloatNumber(v)
		}
		return out
	}
	data := func(what string, from network.Table) network.Table {
		return table(what, from.Rows, from.Cols, func(i int) float64 { return t.RoundNumber(from.Data[i]) })
	}
	if c.X = data("the data", p.X); p.Loss != network.CrossEntropy {
		c.Y = data("the targets", p.Y)
	}
	// Stored floats are exact at this precision. Any other weight, such as W/√H, is
	// only wanted near its value.
	params := func(what string, f *network.Affine) network.Params {
		round := func(balls []exact.Ball) func(int) float64 {
			return func(i int) float64 {
				var x exact.Ball
				v, _ := t.Round(x.Mid(&balls[i]))
				changed = changed || !x.SetFloat64(v).Contains(&balls[i])
				return v
			}
		}
		return network.Params{
			Weights: table(what+"'s weights", f.A.Rows, f.A.Cols, round(f.A.Data)),
			Bias:    table(what+"'s bias", 1, len(f.C), round(f.C)).Data,
		}
	}
	for j, f := range p.Net(256).Maps {
		l := p.Layers[j]
		l.Params = params("layer "+strconv.Itoa(j), f)
		c.Layers = append(c.Layers, l)
	}
	return &c, changed, err
}

// tensorNames returns the names that PyTorch gives to layer j's weight and bias.
func tensorNames(p *network.Problem, j int) (weight, bias string) {
	name := cmp.Or(p.Layers[j].Name, strconv.Itoa(j))
	return name + ".weight", name + ".bias"
}
