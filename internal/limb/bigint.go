package limb

import "math/big"

// Fixed-point steps on a big.Int. B is 2^64.

// Scale sets z to ⌊x·2^e⌋.
func Scale(z, x *big.Int, e int64) *big.Int {
	if e >= 0 {
		return z.Lsh(x, uint(e))
	}
	return z.Rsh(x, uint(-e))
}

// DropWords sets view to ⌊|x|/B^n⌋. It shares the words of x, and is only to be read.
func DropWords(view, x *big.Int, n int) *big.Int {
	w := x.Bits()
	return view.SetBits(w[min(n, len(w)):])
}

// columnWords is the number of dropped words up to which leaving out the low
// columns of a product gains more than Karatsuba's method does.
const columnWords = 256

// A ShortProduct is scratch space for the leading words of products.
type ShortProduct struct {
	words     []big.Word
	sum, part big.Int
}

// High sets z to x·y/B^n, rounded down by less than 1 + 2^-56. x and y must not be
// negative, and z may be either.
//
// It first finds the product with one word more, too small by at most columnWords
// of that word's units.
func (p *ShortProduct) High(z, x, y *big.Int, n int) {
	var view big.Int
	if n > columnWords {
		z.Set(DropWords(&view, p.split(x, y, n-1), 1))
		return
	}
	skip := max(n-2, 0)
	p.words = MulHigh(p.words, x.Bits(), y.Bits(), skip)
	z.Set(view.SetBits(p.words[min(n-skip, len(p.words)):]))
}

// split returns x·y/B^d in scratch space, rounded down by less than 5.
//
// With x = x1·B^k + x0 and y alike, x·y = x1·y1·B^2k + x0·y + x1·B^k·y0. In each of the
// last two, the long factor's words below d − k ≥ k add under B^d. Three roundings remain.
func (p *ShortProduct) split(x, y *big.Int, d int) *big.Int {
	var a, b big.Int
	k := d * 3 / 10 // Mulders' split, about the best for Karatsuba's product
	if x1 := DropWords(&a, x, k); x == y {
		p.part.Mul(x1, x1) // squaring is faster
	} else {
		p.part.Mul(x1, DropWords(&b, y, k))
	}
	p.sum.Set(DropWords(&a, &p.part, d-2*k))
	for range 2 {
		p.part.Mul(a.SetBits(x.Bits()[:min(k, len(x.Bits()))]), DropWords(&b, y, d-k))
		p.sum.Add(&p.sum, DropWords(&a, &p.part, k))
		x, y = y, x
	}
	return &p.sum
}
