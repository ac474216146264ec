package golden

import (
	"context"
	"errors"
	"math"
	"testing"
)

func TestScoreEveryFloat32InParts(t *testing.T) {
	// The part holds rows 0, 65536, …: the floats whose low 16 bits are 0.
	relu := func(x float32) float32 {
		if x == 3 {
			return 3 + 0x1p-21
		}
		return max(x, 0)
	}
	s, err := ScoreEveryFloat32(t.Context(), "relu", relu, ULPOptions{Shard: 1, Shards: 1 << 16, Jobs: 2})
	if err != nil {
		t.Fatal(err)
	}
	if s.Passed() || s.Scored != 1<<16-256 || s.Misrounded != 1 || s.SpecialMismatches != 0 || s.WorstX != 3 || s.WorstExpected != 3 || s.MaxULP.Hi[:4] != "2.00" {
		t.Error(s)
	}
}

func TestScoreULPErrors(t *testing.T) {
	for _, opts := range []ULPOptions{{MaxULP: -1}, {MaxULP: math.NaN()}, {Shard: 1}, {Shard: 3, Shards: 2}} {
		if _, err := ScoreULP(t.Context(), "sqrt", math.Sqrt, []float64{2}, opts); err == nil {
			t.Errorf("%+v is accepted", opts)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ScoreULP(ctx, "sqrt", math.Sqrt, []float64{2}, ULPOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
}
