package exact_test

import (
	"fmt"

	"github.com/rkbsverify/rkbsverify/exact"
)

func ExampleMatMul() {
	a := exact.NewMatrix(2, 2)
	for i := range a.Data {
		a.Data[i].SetInt64(int64(i + 1))
	}
	c := exact.MatMul(a, a.Transpose(), 64)
	for r := range c.Rows {
		fmt.Println(c.At(r, 0).Float64(), c.At(r, 1).Float64())
	}
	// Output:
	// 5 11
	// 11 25
}
