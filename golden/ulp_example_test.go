package golden_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rkbsverify/rkbsverify/golden"
)

func ExampleScoreULP() {
	cubic := func(x float32) float32 { return x - float32(x*x*x/3) }
	score, err := golden.ScoreULP(context.Background(), "tanh", cubic, []float32{0, 0x1p-10, 0.125}, golden.ULPOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(score.Passed())
	fmt.Println(score)
	// Output:
	// false
	// tanh in float32
	// scored      3, of which 1 misrounded and 1 over the limit of 1 ULP
	// max error   542.36776362 ULP
	//   at x      0.125 (0x1p-3)
	//   got       0.12434896 (0x1.fd5556p-4)
	//   expected  0.124353 (0x1.fd5992p-4)
	//   true      0.1243530017715962080546473
	// special     0, of which 0 wrong
}
