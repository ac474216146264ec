// Package limb holds the fixed-size kernels under package exact: arithmetic
// on a few 64-bit limbs, and the tiles of the matrix product.
//
// Each routine in assembly has a plain Go twin that gives the same bits. The
// twin runs on other processors, and everywhere under the build tag purego.
// The generators are in the tools module.
package limb

//go:generate go run -C ../../tools ./gemmgen -pkg limb -out ../internal/limb/gemm_amd64.s -stubs ../internal/limb/gemm_stubs_amd64.go
//go:generate go run -C ../../tools ./dotasmgen -pkg limb -out ../internal/limb/dot_amd64.s -stubs ../internal/limb/dot_stubs_amd64.go
//go:generate go run -C ../../tools ./dotgen -out ../internal/limb/dot_gen.go
