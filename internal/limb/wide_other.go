//go:build !amd64 || purego

package limb

// Without AVX-512 the callers of these take their plain paths.
const hasWide = false

func addExactWide([][TileSize]int64, []float64, []float64, int, int)            { panic(noWide) }
func measureWide(*Spans, *[Lanes]*uint64, int)                                  { panic(noWide) }
func packWide([]float64, int, int, int, *Spans, *[Lanes]*uint64, int, int)      { panic(noWide) }
func wideDot(_, _, _ *wideFixed, _, _, _ int, _ *[Lanes]int64)                  { panic(noWide) }
func pairWide(_ *PairSums, _, _, _ []float64, _, _ int)                         { panic(noWide) }
func addPairsWide(_ *[3][TileSize]int64, _, _ []float64, _, _ *PairSums, _ int) { panic(noWide) }
func integersWide(*[TileSize]uint64, *[TileSize]int64, int)                     { panic(noWide) }
func ladderWide(_ *[Lanes]uint64, _ [][Lanes]uint64, _ [][2][Lanes]uint64, _, _, _ int) {
	panic(noWide)
}
func laneDotWide(_, _, _, _, _ *LaneFixed, _, _, _ int) { panic(noWide) }

const noWide = "limb: no AVX-512"
