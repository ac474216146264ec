package load

import (
	"cmp"
	"fmt"
	"math"
	"runtime"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/infile"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

// setData settles the loss, and reads the rows or cuts those that m has.
func (m *model) setData(req Request) (err error) {
	if err := m.setLoss(req); err != nil {
		return err
	}
	data := file{"the Iris data (Fisher, 1936)", irisData}
	switch {
	case req.Data != "":
		data.name = req.Data
		if data.data, err = infile.Read(req.Data); err != nil {
			return err
		}
	case m.X.Rows > 0:
		return m.keepOwnData(req)
	case req.Model != "":
		return fmt.Errorf("%s: the file holds no data; give a CSV or .npy file after it, with the inputs and then the targets in each row", m.file)
	}
	s, err := openSheet(data)
	if err != nil {
		return err
	}
	return m.readSheet(s, req)
}

func (m *model) setLoss(req Request) (err error) {
	if req.Loss != "" {
		m.Loss, err = choose("loss", req.Loss, losses...)
		m.lossAssumed = false
	}
	return infile.Error("--loss", err)
}

// keepOwnData applies the flags to the rows of a problem file.
func (m *model) keepOwnData(req Request) error {
	if len(req.Targets) > 0 {
		return fmt.Errorf("%s: the file holds its own targets; leave out --target, or give a data file too", m.file)
	}
	m.allRows = m.X.Rows
	if req.Rows > 0 && req.Rows < m.X.Rows {
		m.X, m.Y = m.X.Slice(0, req.Rows), m.Y.Slice(0, req.Rows)
	}
	if req.Loss == "" {
		return nil
	}
	if want := targetWidth(m.Loss, m.outputs()); m.Y.Cols != want {
		return fmt.Errorf("%s: --loss %s needs %s in each row of data.y, but there are %d; leave out --loss, or edit the file",
			m.file, m.Loss, count(want, "number"), m.Y.Cols)
	}
	for i, y := range m.Y.Data {
		if err := checkTarget(y, m.Loss, m.outputs()); err != nil {
			return fmt.Errorf("%s: data.y[%d]: %w", m.file, i/m.Y.Cols, err)
		}
	}
	return nil
}

func (m *model) readSheet(s sheet, req Request) error {
	c, err := s.assign(req.Targets, m.inputs(), m.outputs())
	if err != nil {
		return err
	}
	if m.Loss == "" {
		m.Loss, m.lossAssumed = m.assumedLoss(len(c.targets)), true
	}
	columns := &targetColumns{sheet: s, m: m, cols: c.targets}
	if err := columns.check(); err != nil {
		return err
	}
	targets, err := m.readRows(s, c.inputs, columns.reader, req)
	if err != nil {
		return err
	}
	if s.Names == nil && len(req.Targets) == 0 && len(c.targets) == 2 && countsRows(m.X) {
		return fmt.Errorf("%s: column 1 counts the rows, and the other columns would fit the model without it; remove it if it is an index, or else give --target %d,%d",
			s.File, s.Width-1, s.Width)
	}
	if err := s.finish(&m.notes); err != nil {
		return err
	}
	if len(c.index) > 0 {
		m.assume("column %s of %s is a row index and is left out", s.describe(c.index), s.File)
	}
	if len(c.spare) > 0 {
		m.assume("column %s of %s is neither input nor target and is left out", s.describe(c.spare), s.File)
	}
	err = targets.finish()
	m.Y = network.Table{Rows: m.X.Rows, Cols: targetWidth(m.Loss, m.outputs()), Data: columns.y}
	m.data, m.targets, m.targetsAssumed = s.File, "column "+s.describe(c.targets), len(req.Targets) == 0
	return err
}

// assumedLoss returns the loss for that many columns of targets, if nothing names one.
func (m *model) assumedLoss(targets int) network.Loss {
	if m.outputs() == 1 && m.classes.classList != nil {
		return network.BCE
	}
	return defaultLoss(targets, m.outputs())
}

// readRows reads the inputs and the targets of the rows that req asks for.
func (m *model) readRows(s sheet, inputs []int, reader func() targetReader, req Request) (targets targetReader, err error) {
	limit := cmp.Or(req.Rows, math.MaxInt)
	rows := min(s.RowsAtMost, limit)
	if int64(rows)*int64(s.Width) > maxNumbers {
		return nil, fmt.Errorf("%s: about %d rows of %d cells are past the limit of %d cells; use --rows %d or fewer", s.File, rows, s.Width, maxNumbers, maxNumbers/s.Width)
	}
	m.X = network.Table{Cols: len(inputs), Data: make([]exact.Number, 0, rows*len(inputs))}
	if a, ok := s.cells.(*arrayCells); ok && a.fill(m.X.Data[:rows*len(inputs)], inputs, cmp.Or(req.Jobs, runtime.GOMAXPROCS(0))) {
		m.X.Data, inputs = m.X.Data[:rows*len(inputs)], nil // else the loop below finds the first fault
	}
	for m.allRows = 0; ; m.allRows++ {
		more, err := s.Next()
		switch _, needsAllRows := targets.(*wordLabels); {
		case err != nil && m.allRows >= limit && !needsAllRows: // in a row that was not asked for
			m.allRows = 0
			return targets, nil
		case !more:
			return targets, err
		case m.allRows >= limit:
			targets.skim()
			continue
		case targets == nil:
			targets = reader()
		}
		for _, col := range inputs {
			n, err := s.Number(col)
			if err != nil {
				return nil, err
			}
			m.X.Data = append(m.X.Data, n)
		}
		m.X.Rows++
		if err := targets.read(); err != nil {
			return nil, err
		}
	}
}

// countsRows reports whether the first column is 0, 1, 2, … or 1, 2, 3, ….
func countsRows(x network.Table) bool {
	first, _ := x.Row(0)[0].Int64()
	for r := range x.Rows {
		if n, ok := x.Row(r)[0].Int64(); !ok || n != first+int64(r) {
			return false
		}
	}
	return x.Rows >= 3 && (first == 0 || first == 1)
}
