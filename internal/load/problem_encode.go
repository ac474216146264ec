package load

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

// EncodeProblem writes a valid problem as a file that DecodeProblem reads back
// exactly. Each row of numbers takes one line.
func EncodeProblem(p *network.Problem) []byte {
	var w jsonWriter
	w.nest("", "{}", func() {
		w.text("format", problemFormat)
		if p.Form == network.PlainForm {
			w.text("form", "plain")
		}
		w.objects("layers", len(p.Layers), func(j int) {
			l := &p.Layers[j]
			if l.Name != "" {
				w.text("name", l.Name)
			}
			w.text("activation", l.Activation.Name())
			w.text("alpha", l.Alpha.String())
			w.params(l.Params)
			if l.Beta != nil {
				w.vector("beta", l.Beta)
			}
		})
		w.nest("data", "{}", func() {
			w.table("x", p.X)
			w.table("y", p.Y)
		})
		w.text("loss", string(p.Loss))
		if p.Gamma != nil {
			w.text("gamma", p.Gamma.String())
		}
		w.nest("step", "{}", func() { w.step(p.Step) })
		if len(p.Scaling) > 0 {
			w.objects("scaling", len(p.Scaling), func(j int) {
				w.vector("mu2", p.Scaling[j].Mu2)
				if j > 0 {
					w.vector("omega2", p.Scaling[j].Omega2)
					w.table("shadow2", p.Scaling[j].Shadow2)
				}
			})
		}
	})
	w.WriteByte('\n')
	return w.Bytes()
}

// A jsonWriter writes indented JSON. An empty key means an element of a list.
type jsonWriter struct {
	bytes.Buffer
	depth   int
	started bool // the innermost bracket has an entry
}

func (w *jsonWriter) entry(key string) {
	if w.started {
		w.WriteByte(',')
	}
	if w.depth > 0 {
		w.WriteString("\n" + strings.Repeat(" ", w.depth))
	}
	if key != "" {
		w.WriteString(`"` + key + `": `)
	}
	w.started = true
}

func (w *jsonWriter) nest(key, brackets string, body func()) {
	w.entry(key)
	w.WriteString(brackets[:1])
	w.depth, w.started = w.depth+1, false
	body()
	w.depth, w.started = w.depth-1, true
	w.WriteString("\n" + strings.Repeat(" ", w.depth) + brackets[1:])
}

func (w *jsonWriter) objects(key string, n int, body func(j int)) {
	w.nest(key, "[]", func() {
		for j := range n {
			w.nest("", "{}", func() { body(j) })
		}
	})
}

func (w *jsonWriter) text(key, value string) {
	w.entry(key)
	quoted, _ := json.Marshal(value) // a string always encodes
	w.Write(quoted)
}

func (w *jsonWriter) vector(key string, values []exact.Number) {
	w.entry(key)
	w.WriteByte('[')
	for i, n := range values {
		if i > 0 {
			w.WriteString(", ")
		}
		w.WriteString(`"` + n.String() + `"`)
	}
	w.WriteByte(']')
}

func (w *jsonWriter) table(key string, t network.Table) {
	w.nest(key, "[]", func() {
		for r := range t.Rows {
			w.vector("", t.Row(r))
		}
	})
}

func (w *jsonWriter) params(p network.Params) {
	w.table("weights", p.Weights)
	w.vector("bias", p.Bias)
}

func (w *jsonWriter) step(step network.Step) {
	if step.Kind == network.GivenStep {
		w.objects("layers", len(step.Layers), func(j int) { w.params(step.Layers[j]) })
		return
	}
	w.text("lr", step.Rate.String())
	if step.Kind != network.PaperStep {
		w.text("kind", string(step.Kind))
	}
}
