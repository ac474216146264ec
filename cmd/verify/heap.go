package main

import "os"

// A problem in files of more than largeInput bytes grows to some 50 times that as numbers
// and balls, and the collections on the way would find nothing to free.
const (
	largeInput  = 1 << 20
	ballastSize = 128 << 20
)

// ballast returns, if one of the files is large, memory that is never touched and so takes
// up none. While it is kept alive the collector counts it as in use, and waits longer.
func ballast(files ...string) []byte {
	for _, name := range files {
		if info, err := os.Stat(name); err == nil && info.Size() > largeInput {
			return make([]byte, ballastSize)
		}
	}
	return nil
}
