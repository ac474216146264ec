package load

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

const (
	models = "../../testdata/models/"
	cases  = "../../testdata/cases/"
)

func write(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func mustLoad(t testing.TB, req Request) (*network.Problem, []Fact) {
	t.Helper()
	p, facts, err := Problem(req)
	if err != nil {
		t.Fatal(err)
	}
	return p, facts
}

// wantError requires an error that holds each part of want between " … ".
func wantError(t *testing.T, req Request, want string) {
	t.Helper()
	_, _, err := Problem(req)
	for part := range strings.SplitSeq(want, " … ") {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v\nwant %s", err, want)
			return
		}
	}
}

type testTensor struct {
	name, dtype string
	shape       []int
	data        []byte
}

// f64 returns a tensor that starts with the values and is 0 after them.
func f64(name string, shape []int, values ...float64) testTensor {
	size := 8
	for _, n := range shape {
		size *= n
	}
	data := make([]byte, size)
	for i, v := range values {
		binary.LittleEndian.PutUint64(data[8*i:], math.Float64bits(v))
	}
	return testTensor{name, "F64", shape, data}
}

func dense(name string, inputs, outputs int) testTensor {
	return f64(name+".weight", []int{outputs, inputs})
}

func safetensorsBytes(tensors ...testTensor) []byte {
	var entries []string
	var body []byte
	for _, t := range tensors {
		shape, _ := json.Marshal(t.shape)
		entries = append(entries, fmt.Sprintf(`%q:{"dtype":%q,"shape":%s,"data_offsets":[%d,%d]}`, t.name, t.dtype, shape, len(body), len(body)+len(t.data)))
		body = append(body, t.data...)
	}
	header := "{" + strings.Join(entries, ",") + "}"
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), body)
}

func modelRequest(t testing.TB, tensors ...testTensor) Request {
	return Request{Model: write(t, "m.safetensors", string(safetensorsBytes(tensors...))), Activations: []string{"tanh"}}
}

func TestBuiltIn(t *testing.T) {
	p, facts := mustLoad(t, Request{})
	same, _ := mustLoad(t, Request{Model: models + "iris-tanh/model.safetensors", Data: models + "iris-tanh/data.csv", Activations: []string{"TANH"}})
	if !bytes.Equal(EncodeProblem(p), EncodeProblem(same)) {
		t.Error("the built-in problem is not the iris example")
	}
	if got := fmt.Sprint(p.X.Row(0), p.Y.Row(0)); got != "[0.31099755 -0.592373 0.13754657 0.13250974] [1]" {
		t.Errorf("first row: %s", got)
	}
	want := []Fact{
		{"model", "built-in iris network (safetensors)", false},
		{"layers", "4 → 8 → 3 (0, 2)", true},
		{"activations", "tanh, identity", true},
		{"loss", "cross-entropy", true},
		{"step", "sgd on the mean loss, learning rate 0.01", true},
		{"rows", `150 from the Iris data (Fisher, 1936), with targets in column 5 ("label")`, true},
	}
	if !slices.Equal(facts, want) {
		t.Errorf("facts: %v", facts)
	}
	_, facts = mustLoad(t, Request{Activations: []string{"tanh", "identity"}, Layers: []string{"0", "2"}, Loss: "Cross_Entropy",
		Step: "paper", Rate: "1/3", Targets: []string{"LABEL"}, Rows: 7})
	if slices.ContainsFunc(facts, func(f Fact) bool { return f.Assumed }) || !strings.HasPrefix(facts[5].Text, "the first 7 of 150") {
		t.Errorf("facts with every flag given: %v", facts)
	}
}

func TestTensorValues(t *testing.T) {
	req := modelRequest(t, f64("0.weight", []int{2, 3}, 1, 2, 3, 4, 5, 0.1),
		testTensor{"0.bias", "F16", []int{2}, []byte{0x01, 0x00, 0x00, 0xc1}},
		testTensor{"1.weight", "BF16", []int{1, 2}, []byte{0xc0, 0x3f, 0x80, 0xbe}})
	req.Data, req.Alphas = write(t, "d.csv", "1,2,3,4\n"), []string{"3"}
	p, _ := mustLoad(t, req)
	got := fmt.Sprint(p.Layers[0].Params, p.Layers[0].Alpha, p.Layers[1].Params, p.Layers[1].Alpha, p.Loss)
	if want := "{{3 2 [1 4 2 5 3 0x1.999999999999ap-4]} [5.9604644775390625e-8 -2.5]} 3 {{2 1 [1.5 -0.25]} [0]} 0mse"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	req.Alphas = []string{"1", "1"}
	wantError(t, req, `layer "1" … no bias`)
}

func TestLayerOrder(t *testing.T) {
	for want, tensors := range map[string][]testTensor{
		"fc2 fc10 fc11":           {dense("fc10", 2, 2), dense("fc11", 2, 2), dense("fc2", 2, 2)},
		"input_layer hidden head": {dense("head", 3, 2), dense("hidden", 4, 3), dense("input_layer", 5, 4)},
		"z y":                     {dense("y", 3, 2), dense("z", 4, 3)},
		"fc1 fc2 classifier":      {dense("classifier", 2, 2), dense("fc1", 2, 2), dense("fc2", 2, 2)},
		"encoder decoder":         {dense("decoder", 2, 4), dense("encoder", 4, 2)},
		"b.0.up b.0.down b.1.up":  {dense("b.0.down", 4, 2), dense("b.0.up", 2, 4), dense("b.1.up", 2, 4)},
	} {
		m, err := readModel(file{"m", safetensorsBytes(tensors...)}, arrangement{})
		if err != nil {
			t.Errorf("%s: %v", want, err)
			continue
		}
		var names []string
		for _, l := range m.Layers {
			names = append(names, l.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	req := modelRequest(t, dense("a", 1, 1), dense("b", 1, 1))
	req.Data = write(t, "d.csv", "1,2\n")
	for layers, want := range map[string]string{"": `order of the layers open … --layers "a,b"`, "b": `leaves out "a"`, "b,b": "twice", "b,c": `"c" is no layer`} {
		req.Layers = strings.FieldsFunc(layers, func(r rune) bool { return r == ',' })
		wantError(t, req, want)
	}
	req.Layers = []string{"B", "a.weight"}
	if p, _ := mustLoad(t, req); p.Layers[0].Name != "b" {
		t.Error("--layers is ignored")
	}
	// Factorially many orders start well, and none ends.
	many := []testTensor{dense("odd", 7, 9)}
	for c := 'a'; c <= 'z'; c++ {
		many = append(many, dense(string(c), 1, 1))
	}
	wantError(t, modelRequest(t, many...), "--layers")
}

func TestBadModels(t *testing.T) {
	for want, tensors := range map[string][]testTensor{
		`m.safetensors: the shapes do not chain … "0.weight" gives 3 … "2.weight" takes 4`: {dense("0", 2, 3), dense("2", 4, 2)},
		`"0.weight", index [1, 0]: the value is NaN, not a finite number; `:                {f64("0.weight", []int{2, 2}, 0, 0, math.NaN())},
		`"0.bias", index [0]: the value is -Inf`:                                           {dense("0", 1, 1), f64("0.bias", []int{1}, math.Inf(-1))},
		`"c.weight" … convolution`:                                                         {f64("c.weight", []int{4, 1, 3, 3}), dense("d", 4, 2)},
		`"norm.weight" … normalisation`:                                                    {dense("0", 1, 2), f64("norm.weight", []int{2}), f64("norm.bias", []int{2})},
		`"bn.running_mean" … normalisation`:                                                {dense("0", 1, 2), f64("bn.running_mean", []int{2})},
		`"scale" … LAYER.weight`:                                                           {dense("0", 1, 2), f64("scale", []int{})},
		`"1.bias" has no weight`:                                                           {dense("0", 1, 2), f64("1.bias", []int{2})},
		`"0.bias" of shape [3] … outputs × inputs`:                                         {dense("0", 3, 2), f64("0.bias", []int{3})},
		`type I8`:    {{"0.weight", "I8", []int{1, 1}, []byte{1}}},
		`is empty`:   {dense("0", 0, 1<<40)},
		`no tensors`: {},
		`damaged`:    {{"0.weight", "F32", []int{1 << 20, 1 << 20}, []byte{1}}},
	} {
		wantError(t, modelRequest(t, tensors...), want)
	}
	for name, want := range map[string]string{"m.onnx": "not an ONNX model", "m.PT": "does not start … torch.save", "m.npz": "does not start … numpy.savez", "m.csv": "not a model", "m.safetensors": "does not start"} {
		wantError(t, Request{Model: write(t, name, "1,2\n")}, want)
	}
}

func TestBadFlags(t *testing.T) {
	iris, neuron := models+"iris-tanh/model.safetensors", cases+"neuron.json"
	for want, req := range map[string]Request{
		"absent.json: no such file; ":          {Model: "absent.json"},
		"absent.csv: no such file":             {Data: "absent.csv"},
		"folder":                               {Model: "testdata"},
		"stores no activations … --activation": {Model: iris},
		"holds no data":                        {Model: iris, Activations: []string{"tanh"}},
		"3 names … 2 layers":                   {Activations: []string{"tanh", "tanh", "tanh"}},
		"--activation:  … tnah":                {Activations: []string{"tnah"}},
		"--loss: unknown loss":                 {Loss: "l1"},
		"one for each of the model's 3":        {Loss: "mse"},
		"--step: unknown step":                 {Step: "adam"},
		`--lr: "0,1" is not a number`:          {Rate: "0,1"},
		"negative":                             {Rate: "-1"},
		"--rows -1":                            {Rows: -1},
		"must be above 0":                      {Alphas: []string{"0"}},
		"3 values":                             {Alphas: []string{"1", "2", "3"}},
		`"kind" is not a column … "label"`:     {Targets: []string{"kind"}},
		"leave out --lr":                       {After: iris, Rate: "1"},
		"it is 64 → 48, not 4 → 8":             {After: models + "digits-relu/model.safetensors"},
		"it has 3 layers":                      {After: models + "digits-tanh/model.safetensors"},
		"paper's form":                         {After: neuron},
		"leave out --activation":               {Model: neuron, Activations: []string{"tanh"}},
		"leave out --layers":                   {Model: neuron, Layers: []string{"0"}},
		"leave out --target":                   {Model: neuron, Targets: []string{"1"}},
		"--alpha would change":                 {Model: neuron, Alphas: []string{"2"}},
		"data.y[0] … bce":                      {Model: neuron, Loss: "bce"},
		"needs 1 number":                       {Model: cases + "mixed.json", Loss: "cross-entropy"},
	} {
		wantError(t, req, want)
	}
}

func TestAfterIsExact(t *testing.T) {
	req := modelRequest(t, f64("weight", []int{1, 2}, 0x1p-100, 3), f64("bias", []int{1}, 0.5))
	req.Data = write(t, "d.csv", "1,2,3\n")
	req.After = modelRequest(t, f64("weight", []int{1, 2}, 1, 3), f64("bias", []int{1}, 0.25)).Model
	p, _ := mustLoad(t, req)
	d := p.Step.Layers[0]
	if p.Step.Kind != network.GivenStep || d.Weights.Data[0].Cmp(exact.MustNumber("0x0."+strings.Repeat("f", 25))) != 0 ||
		d.Weights.Data[1].Sign() != 0 || d.Bias[0].String() != "-0.25" {
		t.Errorf("step: %v", p.Step)
	}
}
