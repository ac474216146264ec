package load

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rkbsverify/rkbsverify/internal/fp/floats"
	"github.com/rkbsverify/rkbsverify/internal/infile"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

// KernelProblem is Problem for a kernel, which reads targets only if it depends on them. The
// tangent kernel never does. The feature kernel does through its scaling, if that is to be
// chosen for a gradient step. Targets that are not read are zeros. folded says that the layers'
// weights are not the file's tensors, since scalings or shifts went into them.
func KernelProblem(req Request, feature bool) (p *network.Problem, facts []Fact, folded bool, err error) {
	stepped, labelled := false, false
	p, facts, err = described(req.chain(func(m *model, req Request) error {
		folded = m.folded
		stepped = feature && m.Scaling == nil
		labelled = stepped && m.Step.Kind != network.GivenStep
		if req.Data == "" {
			return m.setData(req)
		}
		data, err := infile.Read(req.Data)
		if err = cmp.Or(m.setLoss(req), err); err != nil {
			return err
		}
		f := file{req.Data, data}
		if !labelled {
			return m.setUnlabelled(f, req)
		}
		s, err := openSheet(f)
		if err == nil && len(s.unindexed()) != m.inputs() {
			return m.readSheet(s, req)
		}
		if unread := m.setUnlabelled(f, req); unread != nil {
			return cmp.Or(err, unread)
		}
		return fmt.Errorf("%s: it has no targets, which the feature kernel needs for the step that its scaling is chosen for; add them, or give the step with --after", f.name)
	}))
	return p, slices.DeleteFunc(facts, func(f Fact) bool { return f.Topic == "step" && !stepped || f.Topic == "loss" && !labelled }), folded, err
}

// setUnlabelled reads the inputs in f exactly, and leaves out any targets.
func (m *model) setUnlabelled(f file, req Request) error {
	if s, err := openSheet(f); err == nil {
		cols, err := s.inputColumns(req, m.inputs(), m.outputs(), &m.notes)
		if err != nil {
			return err
		}
		if err := m.checkBareInputs(s, cols); err != nil {
			return err
		}
		if _, err := m.readRows(s, cols, func() targetReader { return unreadTargets{} }, req); err != nil {
			return err
		}
		if err := s.finish(&m.notes); err != nil {
			return err
		}
	} else {
		x, err := rowsOf(f, req, m.inputs(), m.outputs(), floats.Float64, &m.notes)
		if err != nil {
			return err
		}
		m.X = network.Table{Rows: x.Shape[0], Cols: m.inputs()}
		if m.X.Data, err = x.exact(); err != nil {
			return err
		}
	}
	// The loss still decides whether a final sigmoid belongs to the network.
	m.data, m.Loss = f.name, cmp.Or(m.Loss, m.assumedLoss(m.outputs()))
	m.Y = network.NewTable(m.X.Rows, targetWidth(m.Loss, m.outputs()))
	return nil
}

// checkBareInputs guards against a table that fits the model only because its targets or its
// index would be taken for inputs. As in assign, a numbered name or a later y may well be an input.
func (m *model) checkBareInputs(s sheet, inputs []int) error {
	if s.Names == nil || len(s.unindexed()) > len(inputs) {
		return nil
	}
	for _, col := range inputs {
		switch name := fold(s.Names[col]); {
		case targetName.MatchString(name) && !digitRuns.MatchString(name) && (col == inputs[0] || name != "y"):
			return fmt.Errorf("%s: column %s is named like a target, but the model takes %s, which would include it; check that this is the model's data, or rename the column",
				s.File, s.Column(col), count(len(inputs), "input"))
		case col == 0 && indexName.MatchString(name), col == s.Width-1 && targetName.MatchString(name):
			m.assume("column %s of %s is an input, despite its name", s.Column(col), s.File)
		}
	}
	return nil
}

type unreadTargets struct{}

func (unreadTargets) read() error   { return nil }
func (unreadTargets) skim()         {}
func (unreadTargets) finish() error { return nil }
