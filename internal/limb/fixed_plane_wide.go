package limb

import "sync"

// A Plane holds the coefficients of PlaneSum.
type Plane struct {
	Table [][]Fixed
	wide  func() *[PlaneTerms / 2][2][]wideFixed // Table[k][2m+p] in every lane of [k][p][m]
}

// NewPlane returns the Plane of a table with all degrees below PlaneTerms.
func NewPlane(table [][]Fixed) *Plane {
	return &Plane{table, sync.OnceValue(func() *[PlaneTerms / 2][2][]wideFixed {
		wide := new([PlaneTerms / 2][2][]wideFixed)
		for k, row := range table {
			wide[k] = [2][]wideFixed{make([]wideFixed, len(row)/2), make([]wideFixed, len(row)/2)}
			for j := range row {
				for lane := range Lanes {
					setLane(&wide[k][j%2][j/2], lane, &row[j])
				}
			}
		}
		return wide
	})}
}

// A PlanePoint holds the arguments a, b, n and s of a PlaneSum, and its result.
type PlanePoint struct {
	A, B *Operand
	N, S int
	Sum  Fixed
}

// planeGuard is how many bits of a sum are right below its cell.
const planeGuard = 9

// Sums sets the Sum of up to Lanes points to within 2^-acc, for acc <= 340. It is the middle
// of the cell of width 2^-acc in which the result of PlaneSum lies.
//
// That makes it independent of the CPU, though vector registers round in their own way. Both ways
// are within 2^-(acc+planeGuard) of the polynomial, so they differ by less than one unit of
// the planeGuard-1 bits below the cell. Unless those are all alike, they agree on the cell.
func (c *Plane) Sums(points []PlanePoint, acc int) {
	w, wide := acc+planeGuard+PlaneSlack, hasWide && len(points) > 1
	if wide {
		c.wideSums(points, w)
	}
	for i := range points {
		if p := &points[i]; !wide || !p.Sum.centre(acc) {
			PlaneSum(&p.Sum, c.Table, p.A, p.B, p.N, p.S, w)
			p.Sum.centre(acc)
		}
	}
}

// centre moves z to the middle of its cell of width 2^-acc. It reports whether z was clear of
// the cell's ends.
func (z *Fixed) centre(acc int) bool {
	const all = 1<<(planeGuard-1) - 1
	at := uint(FixedBits - acc - (planeGuard - 1))
	below := (z[at/64]>>(at%64) | z[at/64+1]<<1<<(63-at%64)) & all
	half := uint(FixedBits - acc - 1)
	clear(z[:half/64])
	z[half/64] = (z[half/64]>>(half%64) | 1) << (half % 64)
	return below != 0 && below != all
}

const (
	wideLimbs    = 7
	wideLimbBits = LaneDigitBits
	wideLimbMask = 1<<wideLimbBits - 1
)

// A wideFixed is a fraction in [0, 1) for each lane. Its most significant limbs come first.
type wideFixed = [wideLimbs][Lanes]uint64

// wideLimbsFor returns the number of limbs that hold w bits.
func wideLimbsFor(w int) int { return max(w+wideLimbBits-1, wideLimbBits) / wideLimbBits }

// setLane sets a lane of z to x in [0, 1), rounded down.
func setLane(z *wideFixed, lane int, x *Fixed) {
	lane &= Lanes - 1
	z[0][lane] = x[5] >> 12
	z[1][lane] = (x[5]<<40 | x[4]>>24) & wideLimbMask
	z[2][lane] = (x[4]<<28 | x[3]>>36) & wideLimbMask
	z[3][lane] = (x[3]<<16 | x[2]>>48) & wideLimbMask
	z[4][lane] = (x[2]<<4 | x[1]>>60) & wideLimbMask
	z[5][lane] = x[1] >> 8 & wideLimbMask
	z[6][lane] = (x[1]<<44 | x[0]>>20) & wideLimbMask
}

// planeScratch is the memory of wideSums.
type planeScratch struct {
	x       wideFixed                       // |A|
	xPowers [PlaneTerms / 2]wideFixed       // A^2m
	yPowers [2][PlaneTerms / 4]wideFixed    // B^k at [k%2][k/2]
	rows    [2][2][PlaneTerms / 4]wideFixed // Σ c[k][2m+p]·A^2m at [k%2][p][k/2]
	class   [2][2]wideFixed
}

var planeScratches = sync.Pool{New: func() any {
	s := new(planeScratch)
	for i := range wideLimbs * Lanes { // the nearest to 1
		s.xPowers[0][i/Lanes][i%Lanes] = wideLimbMask
	}
	s.yPowers[0][0] = s.xPowers[0]
	return s
}}

// wideSums is PlaneSum for each point, with its classes and its bound, for w <= 364.
//
// A product of n limbs drops the low halves of n limb products (under n units of its last limb),
// the products below those (under n units) and the operands' lower limbs (under 2): 16 units at most.
// With δ = 2^-w, a product that is later multiplied by B^k has units of at most δ·2^2sk, and
// the others of δ. A power is the product of two that are at most 1/2, so it is off by less than
// 16δ + (e+e')/2 if those are off by e and e': by under 34δ. The coefficients sum to at most
// 64·5/8, so the two kinds of power move z by under 2720δ. There are at most 33·32 + 64 + 2
// more products, each moving z by 16δ and by 2δ from its factors. That is less than 2^15·δ.
func (c *Plane) wideSums(points []PlanePoint, w int) {
	t, table := planeScratches.Get().(*planeScratch), c.wide()
	defer planeScratches.Put(t)
	var ends [Lanes]int64
	n, s := 0, FixedBits
	for i := range points {
		p := &points[i]
		var x, y Fixed
		if p.A.M[0] != 0 {
			x.SetMantissa(&p.A.M, p.A.Exp+1)
		}
		if p.B.M[0] != 0 {
			y.SetMantissa(&p.B.M, p.B.Exp+2)
		}
		setLane(&t.x, i, &x)
		setLane(&t.yPowers[1][0], i, &y)
		ends[i], n, s = int64(p.N), max(n, p.N), min(s, p.S)
	}

	full, half := wideLimbsFor(w), (n+1)/2
	dot := func(z, x, y *wideFixed, terms int) { wideDot(z, x, y, terms, full, -PlaneTerms, &ends) }
	y := func(k int) *wideFixed { return &t.yPowers[k&1][k>>1] }
	dot(&t.xPowers[1], &t.x, &t.x, 1)
	for k := 2; k < half; k++ {
		dot(&t.xPowers[k], &t.xPowers[k/2], &t.xPowers[k-k/2], 1)
		dot(y(k), y(k/2), y(k-k/2), 1)
	}
	for k := range half {
		limbs := wideLimbsFor(w - 2*s*k)
		for p := range 2 {
			wideDot(&t.rows[k&1][p][k/2], &t.xPowers[0], &table[k][p][0], max((n-2*k-p+1)/2, 1), limbs, 2*k+p, &ends)
		}
	}
	for k := range 2 {
		for p := range 2 {
			if t.class[k][p] = (wideFixed{}); k < half {
				dot(&t.class[k][p], &t.rows[k][p][0], y(k), (half-k+1)/2)
			}
		}
		dot(&t.class[k][1], &t.class[k][1], &t.x, 1)
	}

	for lane := range points {
		sign := int64(-1)
		if points[lane].A.Neg {
			sign = 1
		}
		var v [wideLimbs]uint64
		var up int64
		for i := full - 1; i >= 0; i-- {
			up += int64(t.class[0][0][i][lane]-t.class[1][0][i][lane]) + sign*int64(t.class[0][1][i][lane]-t.class[1][1][i][lane])
			v[i], up = uint64(up)&wideLimbMask, up>>wideLimbBits
		}
		points[lane].Sum = Fixed{v[6] << 20, v[4]<<60 | v[5]<<8 | v[6]>>44, v[3]<<48 | v[4]>>4, v[2]<<36 | v[3]>>16, v[1]<<24 | v[2]>>28, v[0]<<12 | v[1]>>40, uint64(up)}
	}
}
