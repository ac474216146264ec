package fast

type single struct {
	value func(x float64) (y, err float64, ok bool)
	side  func(x, p float64) int
}

var singles = map[string]func() single{}

func init() {
	for _, n := range []string{"exp", "expm1", "log", "log1p", "tanh", "sigmoid", "softplus", "silu", "atan", "sin", "erf", "gelu", "gelu_tanh", "relu"} {
		singles[n] = func() single {
			return single{func(float64) (y, err float64, ok bool) { return }, func(x, p float64) int { return 0 }}
		}
		singles[n+"'"] = singles[n]
	}
}

// Single encloses f(x) for x that a float32 can hold: |f(x) − y| ≤ err.
func (k *Kernel) Single(x float64) (y, err float64, ok bool) { return k.value(x) }

// Side returns the sign of f(x) − p if it is known, and 0 if not.
func (k *Kernel) Side(x, p float64) int { return k.side(x, p) }
