package main

import (
	"fmt"
	"io"
	"math/big"
	"strconv"

	"github.com/rkbsverify/rkbsverify/exact"
)

// appendPoint appends the midpoint of x, times 2^shift, as the peers read it: a hexadecimal
// mantissa and a decimal exponent of 2.
func appendPoint(text []byte, x *exact.Ball, shift int64) []byte {
	man, exp := x.Dyadic()
	text = append(man.Append(text, 16), ' ')
	return append(strconv.AppendInt(text, exp+shift, 10), ' ')
}

// appendBall appends the midpoint and the radius of a finite ball.
func appendBall(text []byte, x *exact.Ball) []byte {
	var radius exact.Ball
	var shift int64
	if !radius.Rad(x).IsFinite() { // a finite ball's radius can pass 2^MaxExp, which no point can
		shift = exact.MaxExp
		radius.Rad(radius.Ldexp(x, -shift))
	}
	return appendPoint(appendPoint(text, x, 0), &radius, shift)
}

// readBalls reads n balls, each on a line of its own.
func readBalls(r io.Reader, n int) ([]exact.Ball, error) {
	balls := make([]exact.Ball, n)
	for i := range balls {
		var mid, rad big.Int
		var midExp, radExp int64
		if _, err := fmt.Fscanf(r, "%x %d %x %d\n", &mid, &midExp, &rad, &radExp); err != nil {
			return nil, fmt.Errorf("the peer's result %d: %w", i, err)
		}
		balls[i].AddError(balls[i].SetDyadic(&mid, midExp), new(exact.Ball).SetDyadic(&rad, radExp))
	}
	return balls, nil
}

// agree requires that each pair of balls overlaps, and that both have the given number of
// accurate bits, since a wide ball overlaps anything.
func agree(ours, theirs []exact.Ball, bits uint) error {
	for i := range ours {
		x, y := &ours[i], &theirs[i]
		if !x.Overlaps(y) || min(x.Accuracy(), y.Accuracy()) < int64(bits) {
			return fmt.Errorf("%w: result %d is %v to %d bits, and the peer's is %v to %d bits; both need %d",
				errDisagree, i, x, x.Accuracy(), y, y.Accuracy(), bits)
		}
	}
	return nil
}
