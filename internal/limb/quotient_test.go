package limb

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rkbsverify/rkbsverify/internal/effort"
)

func TestLeadingCutsLikeTheTrueQuotient(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 19))
	var p ShortQuotient
	for i := range effort.Trials(6000) {
		x, y, size := longValue(randomLong(rng)), longValue(randomLong(rng)), 1+rng.IntN(1500)
		if i%4 == 0 { // long enough to go by halves
			for range 1 + rng.IntN(6) {
				x.Mul(x, longValue(randomLong(rng)))
				y.Add(y.Lsh(y, 1000), longValue(randomLong(rng)))
			}
			size += rng.IntN(12000)
		}
		y.Rsh(y, rng.UintN(64))
		if i%3 == 0 { // exact, or as good as exact
			x.Add(x.Mul(x, y), big.NewInt(rng.Int64N(3)-1))
		}
		if x.Sign() <= 0 || y.Sign() == 0 {
			continue
		}
		var z, num, den, gap big.Int
		e := p.Leading(&z, x, y, size)
		Scale(&num, x, max(e, 0))
		Scale(&den, y, max(-e, 0))
		if z.BitLen() <= size || gap.Sub(&num, gap.Mul(&z, &den)).CmpAbs(&den) >= 0 {
			t.Fatalf("%x/%x to %d bits = %x/2^%d", x, y, size, &z, e)
		}
		cut := uint(z.BitLen() - size)
		want, rest := new(big.Int).QuoRem(&num, den.Lsh(&den, cut), &gap)
		if (rest.Sign() == 0) != (z.TrailingZeroBits() >= cut) || want.Cmp(z.Rsh(&z, cut)) != 0 {
			t.Fatalf("%x/%x is cut wrongly at %d bits", x, y, size)
		}
	}
}

// Leading has a slow way out, which would hide a fast one that always gives up.
func TestDivideHalvesFinishes(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 19))
	words := func(n int) []big.Word {
		w := make([]big.Word, n)
		for i := range w {
			w[i] = big.Word(rng.Uint64())
		}
		return w
	}
	var p ShortQuotient
	for range effort.Trials(300) {
		q, v := make([]big.Word, 2*halfWords+rng.IntN(200)), words(halfWords+rng.IntN(200))
		w := words(len(q) + 2)
		w[len(w)-1] >>= 1
		v[len(v)-1] |= 1 << 63
		u := longValue(w)
		u.Lsh(u, uint(64*(len(v)-2)))
		if !p.divideHalves(q, slices.Clone(w), v) {
			t.Fatalf("%d words by %d gave up", len(q), len(v))
		}
		if u.Sub(u, new(big.Int).Mul(longValue(q), longValue(v))).CmpAbs(longValue(v)) >= 0 {
			t.Fatalf("%d words by %d leave %x", len(q), len(v), u)
		}
	}
}

func TestDivideColumnsMatchesItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 19))
	finished, trials := 0, effort.Trials(6000)
	for range trials {
		w, v := append(randomLong(rng), 0, 0, 0), append(randomLong(rng), 0, 0)
		for _, head := range [][]big.Word{w[len(w)-2:], v[len(v)-2:]} {
			for i := range head {
				head[i] = big.Word([...]uint64{0, ^uint64(0), rng.Uint64(), rng.Uint64()}[rng.IntN(4)])
			}
		}
		w[len(w)-1] >>= 1
		v[len(v)-1] |= 1 << 63
		inverse := reciprocal(uint(v[len(v)-1]), uint(v[len(v)-2]))
		ones := longValue([]big.Word{^big.Word(0), ^big.Word(0), ^big.Word(0)})
		if want := ones.Quo(ones, longValue(v[len(v)-2:])).Bits()[0]; big.Word(inverse) != want {
			t.Fatalf("reciprocal of %x = %x, want %x", v[len(v)-2:], inverse, want)
		}
		got, twin := make([]big.Word, len(w)-2), make([]big.Word, len(w)-2)
		n := divideColumns(got, w, v, inverse)
		if n != divideColumnsGo(twin, w, v, inverse) || !slices.Equal(got, twin) {
			t.Fatalf("%x/%x\nkernel %x\ntwin   %x", w, v, got, twin)
		}
		if n == len(got) {
			finished++
		}
	}
	if 2*finished < trials {
		t.Errorf("only %d of %d divisions needed no correction", finished, trials)
	}
}

func TestDivisionByAWord(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 19))
	for range effort.Trials(1000) {
		w, d := append(randomLong(rng), big.Word(rng.Uint64())), big.Word(rng.Uint64()>>rng.IntN(64)|1)
		signed := func() *big.Int {
			wrap := big.NewInt(int64(w[len(w)-1] >> 63))
			return wrap.Sub(longValue(w), wrap.Lsh(wrap, uint(64*len(w))))
		}
		x, got := signed(), signed()
		QuoWord(got, d)
		QuoSigned(w, d)
		if by := longValue([]big.Word{d}); got.Cmp(new(big.Int).Quo(x, by)) != 0 || signed().Cmp(new(big.Int).Div(x, by)) != 0 {
			t.Fatalf("%x/%x = %x toward 0, and %x down", x, d, got, signed())
		}
	}
}
