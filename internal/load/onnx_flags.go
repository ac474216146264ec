package load

import (
	"fmt"
	"slices"

	"github.com/rkbsverify/rkbsverify/internal/network"
	"github.com/rkbsverify/rkbsverify/series"
)

func layerNames(layers []network.Layer) (names []string) {
	for _, l := range layers {
		names = append(names, l.Name)
	}
	return names
}

// checkSameOrder refuses a second file that has the model's layers in another
// order. That happens when a graph's order is not the one that its names suggest.
func checkSameOrder(path string, got, want []network.Layer) error {
	a, b := layerNames(got), layerNames(want)
	if !slices.Equal(a, b) && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))) {
		return fmt.Errorf("%s: its layers are read as %s, but the model's as %s; give the true order with --layers", path, quote(list(a)), quote(list(b)))
	}
	return nil
}

// setSigmoidAside drops a graph's final sigmoid under bce, which applies one itself.
func (m *model) setSigmoidAside(Request) (err error) {
	if last := &m.Layers[len(m.Layers)-1]; m.graph && m.Loss == network.BCE && last.Activation.Name() == "sigmoid" {
		last.Activation, err = series.Lookup("identity")
		m.origin.notes = append(m.origin.notes, note(false, "the final Sigmoid is set aside, because bce applies it: the outputs are the logits before it"))
	}
	return err
}
