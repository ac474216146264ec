package main

import "runtime"

// A problem that is loaded in more than largeHeap bytes grows to some 20 times that as
// balls, and the collections on the way would find nothing to free.
const (
	largeHeap   = 6 << 20
	ballastSize = 192 << 20
)

// ballast returns, for a large problem, memory that is never touched and so takes up
// none. While it is kept alive the collector counts it as in use, and waits longer.
func ballast() []byte {
	var m runtime.MemStats
	if runtime.ReadMemStats(&m); m.HeapAlloc < largeHeap {
		return nil
	}
	return make([]byte, ballastSize)
}
