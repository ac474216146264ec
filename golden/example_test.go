package golden_test

import (
	"encoding/json"
	"fmt"
	"log"
	"math/big"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/golden"
)

func ExampleCompare() {
	run := func(risk *big.Rat, digits int) *golden.File {
		ball := new(exact.Ball).SetRat(risk, 128)
		values := map[string]golden.Value{"risk": golden.NewValue(0, [][]exact.Ball{{*ball}}, digits)}
		return &golden.File{
			Digits:  digits,
			Claims:  []golden.Claim{{ID: "backprop", Verdict: "holds", Values: values}},
			Problem: json.RawMessage("{}"),
		}
	}
	c, err := golden.Compare(run(big.NewRat(1, 3), 5), run(big.NewRat(3333, 10001), 8))
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range c.Differences {
		fmt.Println(d.Name, d.Reason, "from", d.Saved, "to", d.Now)
	}
	// Output: backprop risk moved from [0.33333, 0.33334] to [0.33326667, 0.33326668]
}
