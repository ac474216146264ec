package crosscheck

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/rkbsverify/rkbsverify/exact"
)

// An activation returns τ(z) and τ'(z).
type activation func(m *machine, z Estimate) (value, slope Estimate)

// activations has a second implementation of every activation, by name.
var activations = map[string]activation{
	"identity":   func(_ *machine, z Estimate) (Estimate, Estimate) { return z, one },
	"relu":       kinked(exact.IntNumber(0)),
	"leaky_relu": kinked(exact.MustNumber("0.01")),
	"tanh":       smooth(tanh),
	"sigmoid":    smooth(sigmoid),
	"softplus":   smooth(softplus),
	"silu":       smooth(silu),
	"atan":       smooth(atan),
	"sin":        smooth((*floats).sinCos),
	"erf":        smooth((*floats).erf),
	"gelu":       smooth(gelu),
	"gelu_tanh":  smooth(geluTanh),
}

func lookup(name string) (activation, error) {
	if text, ok := strings.CutPrefix(name, "leaky_relu:"); ok {
		leak, err := exact.ParseNumber(text)
		return kinked(leak), err
	}
	if a, ok := activations[name]; ok {
		return a, nil
	}
	return nil, fmt.Errorf("the second opinion has no activation %s", name)
}

// kinked has slope 1 for z > 0, and the slope leak elsewhere.
func kinked(leak exact.Number) activation {
	return func(m *machine, z Estimate) (value, slope Estimate) {
		left := m.number(leak)
		value, slope = z, one
		if z.Value.Sign() <= 0 {
			value, slope = m.dot(z, left), left
		}
		// |z| ≥ 2^(size−1), so the sign is open only when that is within the error.
		// Then either slope may apply, and both are at most 2^steep in size.
		if !z.isExact() && size(z.Value)-1 <= z.err {
			steep := max(size(left.Value), 0)
			value.err, slope.err = max(value.err, z.err+steep)+1, steep+1
		}
		return value, slope
	}
}

// smooth adds the error estimate to f. Every such activation has first and
// second derivatives of at most 2 in size, so the error of z at most doubles in
// both results; evaluating f adds at most 2^−prec · max(1, |z|).
func smooth(f func(c *floats, z *big.Float) (value, slope *big.Float)) activation {
	return func(m *machine, z Estimate) (value, slope Estimate) {
		v, s := f(m.floats, z.Value)
		err := max(z.err+1, max(size(z.Value), 0)-int64(m.prec)) + 1
		value, slope = Estimate{v, err}, Estimate{s, err}
		if z.isExact() && z.Value.Sign() == 0 && v.Sign() == 0 {
			value.err = nothing // τ(0) = 0
		}
		return value, slope
	}
}

func sigmoid(c *floats, z *big.Float) (value, slope *big.Float) {
	s := c.sigmoid(z)
	return s, c.mul(s, c.sub(c.int(1), s))
}

// tanh z = 2·sigmoid(2z) − 1.
func tanh(c *floats, z *big.Float) (value, slope *big.Float) {
	s, ds := sigmoid(c, c.scale(z, 1))
	return c.sub(c.scale(s, 1), c.int(1)), c.scale(ds, 2)
}

// softplus z = max(z, 0) + log(1 + e^−|z|).
func softplus(c *floats, z *big.Float) (value, slope *big.Float) {
	value = c.log1p(c.decay(z))
	if z.Sign() > 0 {
		value = c.add(value, z)
	}
	return value, c.sigmoid(z)
}

func atan(c *floats, z *big.Float) (value, slope *big.Float) {
	return c.atan(z), c.quo(c.int(1), c.add(c.int(1), c.mul(z, z)))
}

// gated returns z·g and its slope, given g and g'.
func gated(c *floats, z, g, dg *big.Float) (value, slope *big.Float) {
	return c.mul(z, g), c.add(g, c.mul(z, dg))
}

func silu(c *floats, z *big.Float) (value, slope *big.Float) {
	s, ds := sigmoid(c, z)
	return gated(c, z, s, ds)
}

// gelu z = z·(1 + erf(z/√2))/2.
func gelu(c *floats, z *big.Float) (value, slope *big.Float) {
	root2 := c.sqrt(c.int(2))
	e, de := c.erf(c.quo(z, root2))
	return gated(c, z, c.scale(c.add(c.int(1), e), -1), c.scale(c.quo(de, root2), -1))
}

// geluTanh z = z·sigmoid(u), with u = √(8/π)·(z + 0.044715z³).
func geluTanh(c *floats, z *big.Float) (value, slope *big.Float) {
	k := c.quo(c.sqrt(c.int(8)), c.sqrtPi())
	bend := c.quo(c.mul(c.mul(z, z), c.int(44715)), c.int(1_000_000))
	s, ds := sigmoid(c, c.mul(c.mul(k, z), c.add(c.int(1), bend)))
	du := c.mul(k, c.add(c.int(1), c.mul(c.int(3), bend)))
	return gated(c, z, s, c.mul(ds, du))
}
