package golden_test

import (
	"fmt"

	"github.com/google/go-cmp/cmp"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/golden"
)

func ExampleEquateULPs() {
	a, b := 0.1, 0.2
	fmt.Println(cmp.Equal(a+b, 0.3), cmp.Equal(a+b, 0.3, golden.EquateULPs(1)))
	// Output: false true
}

func ExampleEquateEnclosures() {
	saved := exact.Enclosure{Lo: "3.14", Hi: "3.15"}
	now := exact.Enclosure{Lo: "3.14159", Hi: "3.14160"}
	fmt.Println(cmp.Equal(saved, now, golden.EquateEnclosures()))
	// Output: true
}
