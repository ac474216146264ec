// Generate writes the unrolled Go and the assembly of the packages exact and
// internal/limb. Run it with "go generate ./internal/limb" from the repository's root.
package main

import (
	"log"
	"os"
	"path/filepath"
)

const (
	root = ".." // of the repository, from the tools module
	word = 8    // bytes in a limb or a float64
)

func main() {
	for path, text := range generate() {
		if err := os.WriteFile(filepath.Join(root, path), text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns each file's text, by its path in the repository.
func generate() map[string][]byte {
	files := map[string][]byte{
		"exact/inline_gen.go":             goFile("// The error bounds are derived in the generator.\n\npackage exact", ballKernels),
		"internal/limb/dot_gen.go":        goFile("package limb", dotKernels),
		"internal/limb/lanes_gen.go":      goFile("package limb", laneKernels),
		"internal/limb/fixed_unrolled.go": goFile("package limb", fixedKernels),
	}
	for name, emit := range map[string]func(){"digits": digitsAssembly, "dot": dotAssembly, "fixed": fixedAssembly, "float_product": floatProductAssembly, "gemm": gemmAssembly, "long": longAssembly, "quotient": quotientAssembly, "wide": wideAssembly} {
		files["internal/limb/"+name+"_amd64.s"], files["internal/limb/"+name+"_stubs_amd64.go"] = assemble(emit)
	}
	for name, emit := range map[string]func(*arm){"dot": (*arm).dot, "fixed": (*arm).fixed, "float_product": (*arm).floatProduct, "gemm": (*arm).gemm, "long": (*arm).long, "quotient": (*arm).quotient} {
		files["internal/limb/"+name+"_arm64.s"], files["internal/limb/"+name+"_stubs_arm64.go"] = assembleArm(emit)
	}
	return files
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
