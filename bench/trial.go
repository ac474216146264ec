package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/rkbsverify/rkbsverify/exact"
)

// endPlace is the place of a ball's upper end, as in peers/judge.c.
const endPlace = 1 << 20

// A trial is one operation on given arguments.
type trial struct {
	op     *operation
	prec   uint
	args   []exact.Ball
	places []int64 // of the point taken in each argument
	alias  int     // the argument that is also the receiver, if there is one of this index
}

// newTrial depends on nothing but its arguments, so that any trial can be repeated.
func newTrial(op *operation, seed uint64, index int) trial {
	g := newGenerator(rand.New(rand.NewPCG(seed, uint64(index)*0x9e3779b97f4a7c15)))
	t := trial{op: op, prec: g.prec, args: op.draw(g), alias: g.IntN(4)}
	kind := g.IntN(4)
	for i := range t.args {
		place := g.sign() * endPlace
		switch {
		case kind == 0:
			place = g.between(-endPlace, endPlace)
		case kind > 1 && op.reference == "dot": // the corner at which all errors add up
			partner := new(exact.Ball).Mid(&t.args[(i+len(t.args)/2)%len(t.args)])
			place = int64(partner.Sign()|1) * endPlace
		}
		t.places = append(t.places, place)
	}
	return t
}

// appendTo runs the trial, and appends it and its result as peers/judge.c reads them.
func (t trial) appendTo(text []byte) []byte {
	text = fmt.Appendf(text, "%s %d %d ", t.op.reference, t.prec, len(t.args))
	for i := range t.args {
		text = append(strconv.AppendInt(appendBall(text, &t.args[i]), t.places[i], 10), ' ')
	}
	args, z := slices.Clone(t.args), new(exact.Ball)
	if t.alias < len(args) {
		z = &args[t.alias]
	}
	switch t.op.apply(z, args, t.prec); {
	case z.IsUndefined():
		return append(text, "2 0 0 0 0\n"...)
	case !z.IsFinite():
		return append(text, "1 0 0 0 0\n"...)
	}
	return append(appendBall(append(text, "0 "...), z), '\n')
}
