package load

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

// A denseLayer is a pair of tensors as PyTorch's Linear stores them.
type denseLayer struct {
	name   string
	weight *tensor // outputs × inputs
	bias   *tensor // may be nil
}

func (l denseLayer) inputs() int  { return l.weight.shape[1] }
func (l denseLayer) outputs() int { return l.weight.shape[0] }

func (l denseLayer) String() string {
	return fmt.Sprintf("%s (%d → %d)", quote(l.name), l.inputs(), l.outputs())
}

// modelFromTensors builds a model from a state dict, in the order of the given
// names if there are any.
func modelFromTensors(tensors []*tensor, names []string) (*model, error) {
	layers, err := pairTensors(tensors)
	if err != nil {
		return nil, err
	}
	m := &model{Problem: network.Problem{Form: network.PlainForm}}
	if len(names) > 0 {
		layers, err = orderByFlag(layers, names)
	} else {
		layers, err = orderByNamesAndShapes(layers)
		m.origin.orderAssumed = len(layers) > 1
	}
	if err != nil {
		return nil, err
	}
	for _, l := range layers {
		layer, err := l.decode()
		if err != nil {
			return nil, err
		}
		m.Layers = append(m.Layers, layer)
	}
	return m, nil
}

// pairTensors groups tensors into layers, in natural order. It refuses any
// tensor that is not part of a dense layer: leaving one out would verify
// another network than the user's.
func pairTensors(tensors []*tensor) ([]denseLayer, error) {
	const onlyDense = "only a chain of fully connected layers can be checked, so export just that part"
	if len(tensors) > 2*maxLayers {
		return nil, fmt.Errorf("it has %d tensors, and the limit is %d layers; use a smaller model", len(tensors), maxLayers)
	}
	slices.SortFunc(tensors, func(a, b *tensor) int { return naturalCompare(a.name, b.name) })
	var layers []denseLayer
	var biases []*tensor
	total := 0
	for _, t := range tensors {
		name, role := splitTensorName(t.name)
		what := fmt.Sprintf("tensor %s of shape %v", quote(t.name), t.shape)
		switch {
		case role == "weight" && len(t.shape) > 2:
			return nil, fmt.Errorf("%s belongs to a convolution; %s", what, onlyDense)
		case role == "weight" && len(t.shape) < 2, strings.HasPrefix(role, "running_"), role == "num_batches_tracked":
			return nil, fmt.Errorf("%s belongs to a normalisation layer or a learned activation; %s", what, onlyDense)
		case role != "weight" && role != "bias":
			return nil, fmt.Errorf("%s is not named LAYER.weight (outputs × inputs) or LAYER.bias; rename it if it is one; %s", what, onlyDense)
		case t.kind != floatKind && t.kind != bfloatKind:
			return nil, fmt.Errorf("%s has type %s; save the weights as F64, F32, F16 or BF16", what, t.typeName)
		case len(t.data) == 0:
			return nil, fmt.Errorf("%s is empty; every layer needs an input and an output", what)
		case role == "weight":
			layers = append(layers, denseLayer{name: name, weight: t})
		default:
			biases = append(biases, t)
		}
		total += len(t.data) / t.size
	}
	for _, t := range biases {
		name, _ := splitTensorName(t.name)
		i := slices.IndexFunc(layers, func(l denseLayer) bool { return l.name == name })
		if i < 0 || layers[i].bias != nil {
			return nil, fmt.Errorf("tensor %s has no weight beside it; %s", quote(t.name), onlyDense)
		}
		if w := layers[i].weight; !slices.Equal(t.shape, w.shape[:1]) {
			return nil, fmt.Errorf("tensor %s has shape %v, but %s of shape %v needs [%d]; store weights as outputs × inputs, with one bias per output",
				quote(t.name), t.shape, quote(w.name), w.shape, w.shape[0])
		}
		layers[i].bias = t
	}
	switch {
	case len(layers) == 0:
		return nil, errors.New("it holds no tensors; " + saveAsSafetensors)
	case len(layers) > maxLayers || total > maxNumbers:
		return nil, fmt.Errorf("it has %d layers and %d numbers, and the limits are %d and %d; use a smaller model", len(layers), total, maxLayers, maxNumbers)
	}
	return layers, nil
}

// splitTensorName splits "net.0.weight" into "net.0" and "weight".
func splitTensorName(name string) (layer, role string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], strings.ToLower(name[dot+1:])
}

func (l denseLayer) decode() (network.Layer, error) {
	const remedy = "training may have diverged, so use an earlier checkpoint"
	layer := network.Layer{Name: l.name, Params: network.Params{
		Weights: network.NewTable(l.inputs(), l.outputs()),
		Bias:    make([]exact.Number, l.outputs()),
	}}
	var err error
	for i := range l.outputs() {
		for k := range l.inputs() {
			if layer.Weights.Row(k)[i], err = l.weight.at(i, k); err != nil {
				return layer, fmt.Errorf("tensor %s, index [%d, %d]: %w; %s", quote(l.weight.name), i, k, err, remedy)
			}
		}
		if l.bias == nil {
			continue
		}
		layer.Alpha = one
		if layer.Bias[i], err = l.bias.at(i, 0); err != nil {
			return layer, fmt.Errorf("tensor %s, index [%d]: %w; %s", quote(l.bias.name), i, err, remedy)
		}
	}
	return layer, nil
}
