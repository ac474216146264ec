package load

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/series"
)

// An onnxTerm is a constant or a function of a pre-activation z: an activation's
// name, or a formula on the way to one.
type onnxTerm string

const (
	plainTerm       onnxTerm = "z"
	spelledGELU     onnxTerm = "z(1+E)/2"
	spelledTanhGELU onnxTerm = "z(1+T)/2"
)

// onnxConstants are recognised as the nearest float of their tensor's type.
var onnxConstants = []struct {
	term  onnxTerm
	value exact.Number
}{
	{"1", exact.IntNumber(1)},
	{"2", exact.IntNumber(2)},
	{"3", exact.IntNumber(3)},
	{"½", exact.MustNumber("0.5")},
	{"√2", exact.MustNumber("1.414213562373095048801688724210")},
	{"√½", exact.MustNumber("0.707106781186547524400844362105")},
	{"k", exact.MustNumber("0.797884560802865355879892119869")}, // √(2/π)
	{"c", exact.MustNumber("0.044715")},
}

type onnxStep struct {
	op   string
	a, b onnxTerm
}

// onnxSteps lists all that may be done to one pre-activation. Add and Mul also
// apply with their operands swapped.
var onnxSteps = map[onnxStep]onnxTerm{
	{"Tanh", "z", ""}:       "tanh",
	{"Sigmoid", "z", ""}:    "sigmoid",
	{"Softplus", "z", ""}:   "softplus",
	{"Relu", "z", ""}:       "relu",
	{"Atan", "z", ""}:       "atan",
	{"Sin", "z", ""}:        "sin",
	{"Erf", "z", ""}:        "erf",
	{"Mul", "z", "sigmoid"}: "silu",
	{"Mul", "z", "½"}:       "z/2",

	// GELU, with E = erf(z/√2).
	{"Div", "z", "√2"}:      "z/√2",
	{"Mul", "z", "√½"}:      "z/√2",
	{"Erf", "z/√2", ""}:     "E",
	{"Add", "E", "1"}:       "1+E",
	{"Mul", "1+E", "z"}:     "z(1+E)",
	{"Mul", "1+E", "½"}:     "(1+E)/2",
	{"Mul", "1+E", "z/2"}:   spelledGELU,
	{"Mul", "z(1+E)", "½"}:  spelledGELU,
	{"Mul", "(1+E)/2", "z"}: spelledGELU,

	// Its approximation, with T = tanh(k(z + cz³)).
	{"Mul", "z", "z"}:        "z²",
	{"Mul", "z²", "z"}:       "z³",
	{"Pow", "z", "3"}:        "z³",
	{"Mul", "z³", "c"}:       "cz³",
	{"Add", "cz³", "z"}:      "z+cz³",
	{"Mul", "z+cz³", "k"}:    "k(z+cz³)",
	{"Tanh", "k(z+cz³)", ""}: "T",
	{"Add", "T", "1"}:        "1+T",
	{"Mul", "1+T", "z"}:      "z(1+T)",
	{"Mul", "1+T", "½"}:      "(1+T)/2",
	{"Mul", "1+T", "z/2"}:    spelledTanhGELU,
	{"Mul", "z(1+T)", "½"}:   spelledTanhGELU,
	{"Mul", "(1+T)/2", "z"}:  spelledTanhGELU,
}

// operandTerm returns v's term, which for a constant that is not known is "?".
func (r *onnxReader) operandTerm(v onnxValue) (onnxTerm, error) {
	if v.stored == nil {
		return v.term, nil
	}
	if n, _ := v.shape.size(); n != 1 || !isONNXFloat(v.typ) {
		return "?", nil
	}
	t, err := v.stored.read(r.folder)
	if err != nil {
		return "", err
	}
	for _, c := range onnxConstants {
		if t.float(t.word(t.data)) == onnxTypes[v.stored.typ].float.RoundNumber(c.value) {
			return c.term, nil
		}
	}
	return "?", nil
}

// elementwise takes one step of onnxSteps.
func (r *onnxReader) elementwise(n *onnxNode, in []onnxValue) (v onnxValue, err error) {
	var terms [2]onnxTerm
	rank := 0
	for i, operand := range in {
		if terms[i], err = r.operandTerm(operand); err != nil {
			return v, err
		}
		switch rank = max(rank, len(operand.shape)); {
		case operand.stored != nil:
		case operand.head != noHead:
			return v, errAfterHead
		case v.term != "" && (operand.layer != v.layer || !slices.Equal(operand.shape.padded(maxONNXList), v.shape.padded(maxONNXList))):
			return v, errNotChain("it joins two paths, as a skip connection does")
		default:
			v = operand
		}
	}
	if v.layer == nil {
		return v, errNotChain("it does not follow a layer")
	}
	step := onnxStep{n.op, terms[0], terms[1]}
	if step.op == "Div" && step.b == "2" {
		step.op, step.b = "Mul", "½"
	}
	term, ok := onnxSteps[step]
	if !ok && (step.op == "Add" || step.op == "Mul") {
		term, ok = onnxSteps[onnxStep{step.op, step.b, step.a}]
	}
	if !ok {
		return v, errNotActivation
	}
	v.term, v.maker, v.shape = term, n, v.shape.padded(rank)
	return v, nil
}

var (
	errAfterHead     = errNotChain("it follows a softmax or a classifier's output, which can only come last")
	errNotActivation = errNotChain("it is not part of one known activation after a layer")
)

// parameterised reads the activations that have an attribute.
func (r *onnxReader) parameterised(n *onnxNode, in []onnxValue) (onnxValue, error) {
	v := in[0]
	if v.layer == nil || v.term != plainTerm || v.head != noHead {
		return v, errNotActivation
	}
	approximate := n.attribute("approximate", onnxAttribute{text: "none"}).text
	switch slope := n.float("alpha", 0.01); {
	case n.op == "Gelu" && approximate == "none":
		v.term = "gelu"
	case n.op == "Gelu" && approximate == "tanh":
		v.term = "gelu_tanh"
	case n.op == "Swish" && n.float("alpha", 1) == 1:
		v.term = "silu"
	case n.op == "LeakyRelu" && !math.IsNaN(slope) && !math.IsInf(slope, 0):
		v.term = onnxTerm("leaky_relu:" + strconv.FormatFloat(slope, 'x', -1, 64))
	default:
		return v, fmt.Errorf("its value of %s is not modelled; %s", quote(n.attributes[0].name), onlyChains)
	}
	v.maker = n
	return v, nil
}

// activation returns the activation that v's term is.
func (r *onnxReader) activation(v onnxValue) (*series.Activation, error) {
	name := string(v.term)
	switch v.term {
	case plainTerm:
		name = "identity"
	case spelledGELU:
		name = "gelu"
		r.note("GELU is spelled out with Erf; it is read as exact GELU, with √2 in place of the file's rounded constant")
	case spelledTanhGELU:
		name = "gelu_tanh"
		r.note("GELU is spelled out with Tanh; it is read as gelu_tanh, with √(2/π) and 0.044715 in place of the file's rounded constants")
	}
	a, err := series.Lookup(name)
	if err != nil {
		return nil, fmt.Errorf("%v: %w", v.maker, errNotActivation)
	}
	return a, nil
}
