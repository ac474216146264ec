package exact

import (
	"math/big"
	"sync"

	"github.com/rkbsverify/rkbsverify/internal/limb"
)

// A scratch holds the temporaries of one operation above the inline sizes, which then
// allocates only its result.
type scratch struct {
	sum, other, arg, factor, rest, constant big.Int
	x, y                                    inlineWords // the operands' midpoints, if they are inline
	product                                 limb.ShortProduct
	quotient                                limb.ShortQuotient
	series                                  longSeries
	powers                                  []big.Int // of hornerFixed
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

func getScratch() *scratch  { return scratchPool.Get().(*scratch) }
func (s *scratch) release() { scratchPool.Put(s) }
