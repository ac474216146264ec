// Package oracle gives the correctly rounded values of an expression in x.
package oracle

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/expr"
	"github.com/rkbsverify/rkbsverify/internal/fast"
	"github.com/rkbsverify/rkbsverify/internal/floats"
	"github.com/rkbsverify/rkbsverify/internal/value"
)

// ErrUndecided matches the errors that more precision or time might remove.
var ErrUndecided = expr.ErrUndecided

// DefaultMaxBits is the MaxBits of a new Function.
const DefaultMaxBits = 1 << 14

// A Function is an expression in x. It is safe for concurrent use.
type Function struct {
	MaxBits uint // the precision at which Round and Enclose give up

	source string
	expr   *expr.Expr
	kernel *fast.Kernel
}

// New compiles a function of x. A bare name f stands for f(x).
func New(expression string) (*Function, error) {
	e, err := expr.ParseFunction(expression)
	if err != nil {
		return nil, err
	}
	return &Function{MaxBits: DefaultMaxBits, source: expression, expr: e, kernel: fast.Lookup(e.Call())}, nil
}

// Kernel returns the function's fast stage, or nil if it has none.
func (f *Function) Kernel() *fast.Kernel { return f.kernel }

// String returns the expression as it was given.
func (f *Function) String() string { return f.source }

func (f *Function) at(x float64, prec uint) (value.Value, error) {
	return f.expr.Value([]value.Value{value.FromRat(new(big.Rat).SetFloat64(x))}, prec)
}

// Value encloses f(x) in one pass, and also returns it as a fraction if that is known.
// The ball is undefined unless x is finite and proved to be in the domain.
func (f *Function) Value(x float64, prec uint) (b exact.Ball, q *big.Rat) {
	if x-x != 0 {
		return *b.SetUndefined(), nil
	}
	v, err := f.at(x, prec)
	if err != nil {
		return *b.SetUndefined(), nil
	}
	q, _ = v.Rat()
	return *v.Ball(prec), q
}

// Round returns the value of type t that is nearest to f(x).
func (f *Function) Round(ctx context.Context, x float64, t floats.Type) (float64, error) {
	if x != x {
		return x, nil
	}
	for prec := uint(96); x-x == 0 && prec <= f.MaxBits && ctx.Err() == nil; prec *= 2 {
		v, err := f.at(x, prec)
		if errors.Is(err, ErrUndecided) {
			continue
		} else if err != nil {
			return math.NaN(), nil
		}
		if q, ok := v.Rat(); ok {
			return t.RoundRat(q), nil
		}
		if y, ok := t.Round(v.Ball(prec)); ok {
			return y, nil
		}
	}
	return 0, fmt.Errorf("%s at %s: %w", f, floats.Hex(x), ErrUndecided)
}

// Enclose returns f(x) to the given number of digits.
func (f *Function) Enclose(ctx context.Context, x float64, digits int) (exact.Enclosure, error) {
	at, err := expr.ParseBinding("x", floats.Hex(x))
	if err != nil {
		return exact.Enclosure{}, err
	}
	v, err := f.expr.Evaluate(ctx, []expr.Binding{at}, expr.Goal{Digits: digits, MaxBits: f.MaxBits})
	return v.Enclosure(digits), err
}
