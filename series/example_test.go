package series_test

import (
	"fmt"
	"log"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/series"
)

func ExampleBernoulli() {
	fmt.Println(series.Bernoulli(12))
	// Output: -691/2730
}

// tanh(40.001) and tanh(40) agree to 37 digits. The series gives their
// difference without that cancellation.
func ExampleActivation_Increment() {
	tanh, err := series.Lookup("tanh")
	if err != nil {
		log.Fatal(err)
	}
	d := new(exact.Ball).SetNumber(exact.MustNumber("0.001"), 128)
	p, err := tanh.Increment(exact.NewInt(40), d, 128)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Text(20))
	// Output: 7.2121909563618070325e-38
}
