package exact_test

import (
	"fmt"

	"github.com/rkbsverify/rkbsverify/exact"
)

func ExampleBall_GELU() {
	// In float32, 1 + erf(x/√2) cancels to 0 here.
	var y exact.Ball
	fmt.Println(y.GELU(exact.NewInt(-6), 128).Text(20))
	// Output: -5.9195258702261888442e-9
}
