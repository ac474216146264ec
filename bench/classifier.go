package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/nlpodyssey/safetensors"
)

const (
	modelFile = "model.safetensors"
	dataFile  = "data.npy"
	maxRows   = 1_000_000
)

// A classifier is a seeded tanh network and its data, as little-endian float32s.
type classifier struct {
	rows            int
	widths          []int
	weights, biases [][]byte // per layer; weights are outputs × inputs
	data            []byte   // per row, the inputs and then a label
}

// newClassifier draws inputs from ±1, and parameters from ±1/√inputs as PyTorch does.
func newClassifier(rows int, widths ...int) *classifier {
	rng := rand.New(rand.NewPCG(1, 0))
	uniform := func(to []byte, n int, limit float64) []byte {
		for range n {
			to = appendFloat32(to, float32((rng.Float64()-0.5)*2*limit))
		}
		return to
	}
	c := &classifier{rows: rows, widths: widths, data: make([]byte, 0, 4*rows*(widths[0]+1))}
	for j, outputs := range widths[1:] {
		limit := 1 / math.Sqrt(float64(widths[j]))
		c.weights = append(c.weights, uniform(nil, outputs*widths[j], limit))
		c.biases = append(c.biases, uniform(nil, outputs, limit))
	}
	for range rows {
		c.data = appendFloat32(uniform(c.data, widths[0], 1), float32(rng.IntN(widths[len(widths)-1])))
	}
	return c
}

func appendFloat32(to []byte, v float32) []byte {
	return binary.LittleEndian.AppendUint32(to, math.Float32bits(v))
}

// write writes modelFile and dataFile in dir.
func (c *classifier) write(dir string) (err error) {
	tensors := map[string]safetensors.TensorView{}
	for j := range c.weights {
		shape := []uint64{uint64(c.widths[j+1]), uint64(c.widths[j])}
		if tensors[fmt.Sprint(2*j, ".weight")], err = safetensors.NewTensorView(safetensors.F32, shape, c.weights[j]); err != nil {
			return err
		}
		if tensors[fmt.Sprint(2*j, ".bias")], err = safetensors.NewTensorView(safetensors.F32, shape[:1], c.biases[j]); err != nil {
			return err
		}
	}
	model, err := safetensors.Serialize(tensors, nil)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, modelFile), model, 0o666); err != nil {
		return err
	}
	// The header is 118 (0x76) bytes long, so that the data starts at 128.
	header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", c.rows, c.widths[0]+1)
	npy := fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-117s\n", header)
	return os.WriteFile(filepath.Join(dir, dataFile), append(npy, c.data...), 0o666)
}

// forPeer returns the input of peers/identity.c.
func (c *classifier) forPeer() (file []byte) {
	for _, n := range append([]int{c.rows, len(c.weights)}, c.widths...) {
		file = binary.LittleEndian.AppendUint32(file, uint32(n))
	}
	for j := range c.weights {
		file = append(append(file, c.weights[j]...), c.biases[j]...)
	}
	return append(file, c.data...)
}
