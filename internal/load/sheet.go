package load

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/format/npy"
	"github.com/rkbsverify/rkbsverify/internal/format/table"
	"github.com/rkbsverify/rkbsverify/internal/phrase"
	"github.com/rkbsverify/rkbsverify/internal/run/parallel"
	"github.com/rkbsverify/rkbsverify/internal/tensor"
)

// A sheet is a data file: a text table, or an array.
type sheet struct {
	*table.Layout
	cells
}

// cells gives the rows of a sheet one by one, as a table.Table does.
type cells interface {
	Next() (bool, error)
	Number(col int) (exact.Number, error)
	Cell(col int) string
	Word(col int) string
	Place(col int) string
	DecimalCommas() (bool, error)
}

func openSheet(f file) (sheet, error) {
	switch format := recognise(dataFormats, f); {
	case format == nil:
		t, err := table.Open(f.name, f.data)
		return sheet{&t.Layout, t}, err
	case format.use != "":
		return sheet{}, fmt.Errorf("%s: %s files cannot be read as data; %s", f.name, format.name, format.use)
	}
	t, err := npy.Read(f.data)
	if err == nil && (len(t.Shape) != 2 || len(t.Data) == 0 || t.Shape[1] > table.MaxColumns) {
		err = fmt.Errorf("the array has shape %v; data needs rows × columns (at most %d), inputs first, as from numpy.column_stack([x, y])", t.Shape, table.MaxColumns)
	}
	if err != nil {
		return sheet{}, fmt.Errorf("%s: %w", f.name, err)
	}
	return arraySheet(f.name, t), nil
}

// finish checks what only all the cells read can show, and notes how they were read.
func (s sheet) finish(n *notes) error {
	for _, text := range s.Assumed {
		n.add(true, text)
	}
	commas, err := s.DecimalCommas()
	if commas {
		n.note("%s has decimal commas", s.File)
	}
	return err
}

// arrayCells are the entries of a matrix.
type arrayCells struct {
	*tensor.Tensor
	file string
	row  int
}

func arraySheet(file string, t *tensor.Tensor) sheet {
	return sheet{&table.Layout{File: file, Width: t.Shape[1], RowsAtMost: t.Shape[0]}, &arrayCells{t, file, -1}}
}

func (a *arrayCells) Next() (bool, error) {
	a.row++
	return a.row < a.Shape[0], nil
}

func (a *arrayCells) Number(col int) (exact.Number, error) {
	n, err := a.Encoding.Number(a.At(a.row, col))
	if err != nil {
		return n, fmt.Errorf("%s: %w; fill it in or remove the row", a.Place(col), err)
	}
	return n, nil
}

// fill sets all of x to these columns of the first rows, on up to jobs threads. It reports
// whether they are all numbers.
func (a *arrayCells) fill(x []exact.Number, cols []int, jobs int) bool {
	const part = 1 << 14 // entries that a thread takes at a time
	return nil == parallel.Each(context.Background(), jobs, (len(x)+part-1)/part, func(n int) (err error) {
		row, i := n*part/len(cols), n*part%len(cols)
		for e := n * part; e < min((n+1)*part, len(x)) && err == nil; e++ {
			x[e], err = a.Encoding.Number(a.At(row, cols[i]))
			if i++; i == len(cols) {
				row, i = row+1, 0
			}
		}
		return err
	})
}

func (a *arrayCells) Cell(col int) string {
	if n, err := a.Number(col); err == nil {
		return labelText(n)
	}
	return ""
}

func (a *arrayCells) Word(int) string { return "" }
func (a *arrayCells) Place(col int) string {
	return fmt.Sprintf("%s: index [%d, %d]", a.file, a.row, col)
}
func (a *arrayCells) DecimalCommas() (bool, error) { return false, nil }

// columns gives each column of a sheet its role.
type columns struct {
	index, inputs, targets, spare []int
}

var (
	indexName  = regexp.MustCompile(`^(|#|unnamed: [0-9.]+|index|id)$`)
	targetName = regexp.MustCompile(`^(labels?|targets?|class|y)[ _]?[0-9]*$`)
)

// fold returns a name without differences of case, spacing and Unicode form.
func fold(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(name))), " ")
}

// assign splits the columns between a model's inputs and the targets, which are
// those named or else those after the inputs. It leaves a column out only if
// that cannot be an input.
func (s sheet) assign(targets []string, inputs, outputs int) (c columns, err error) {
	isTarget := make(map[int]bool)
	for _, name := range targets {
		col, err := s.find(name)
		if err != nil {
			return c, err
		}
		if isTarget[col] {
			return c, fmt.Errorf("%s: --target names column %s twice; name each once", s.File, s.Column(col))
		}
		isTarget[col], c.targets = true, append(c.targets, col)
	}
	for col := range s.Width {
		switch {
		case isTarget[col]:
		case col == len(c.index) && s.Names != nil && indexName.MatchString(fold(s.Names[col])):
			c.index = append(c.index, col)
		case len(c.inputs) < inputs || len(targets) > 0:
			c.inputs = append(c.inputs, col)
		default:
			c.targets = append(c.targets, col)
		}
	}
	named := func(col int) bool { return s.Names != nil && targetName.MatchString(fold(s.Names[col])) }
	if len(c.inputs) > inputs {
		last, firstTarget := c.inputs[inputs-1], slices.Min(c.targets)
		spare := c.inputs[inputs:]
		if last < firstTarget && !slices.ContainsFunc(spare, func(col int) bool { return col < firstTarget && !named(col) }) {
			c.inputs, c.spare = c.inputs[:inputs], spare
		}
	} else if len(targets) == 0 && len(c.targets) > 1 && named(c.targets[0]) && !slices.ContainsFunc(c.targets[1:], named) && len(c.targets) != outputs {
		c.targets, c.spare = c.targets[:1], c.targets[1:]
	}
	if len(targets) > 0 && len(c.inputs) != inputs {
		return c, fmt.Errorf("%s: beside the targets there are %s (%s), but the model takes %s; keep only its inputs and the targets",
			s.File, count(len(c.inputs), "column"), s.describe(c.inputs), count(inputs, "input"))
	}
	if len(c.targets) != 1 && len(c.targets) != outputs {
		return c, s.widthError(c, len(targets) > 0, inputs, outputs)
	}
	misplaced := func(col int) bool {
		// Numbered names (class_1) are one-hot inputs, and a y after the first column is a coordinate.
		return named(col) && !digitRuns.MatchString(s.Names[col]) && (col == c.inputs[0] || fold(s.Names[col]) != "y")
	}
	if i := slices.IndexFunc(c.inputs, misplaced); i >= 0 && len(targets) == 0 && !slices.ContainsFunc(c.targets, named) {
		return c, fmt.Errorf("%s: column %s is named like a target but stands among the inputs; say which columns are the targets with --target",
			s.File, s.Column(c.inputs[i]))
	}
	return c, nil
}

func (s sheet) widthError(c columns, flagged bool, inputs, outputs int) error {
	need := "1 target"
	if outputs > 1 {
		need = fmt.Sprintf("1 label or %d targets", outputs)
	}
	if flagged {
		return fmt.Errorf("%s: --target names %d columns; name %s, to match the model's outputs", s.File, len(c.targets), need)
	}
	have := count(s.Width-len(c.index), "column")
	if len(c.index) > 0 {
		have += " after its row index"
	}
	if s.Names != nil {
		have += " (" + s.describe(append(c.inputs, c.targets...)) + ")"
	}
	return fmt.Errorf("%s: it has %s, but the model needs %s and then %s; add or remove columns, or check that this is the model's data",
		s.File, have, count(inputs, "input"), need)
}

// find returns the column with a name or, failing that, a number from 1.
func (s sheet) find(name string) (int, error) {
	for _, key := range []func(string) string{strings.TrimSpace, fold} {
		var found []int
		want := key(name)
		for col, have := range s.Names {
			if key(have) == want {
				found = append(found, col)
			}
		}
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return 0, fmt.Errorf("%s: --target %s fits columns %s; give the column's number", s.File, quote(name), s.describe(found))
		}
	}
	if n, err := strconv.Atoi(strings.TrimSpace(name)); err == nil && n >= 1 && n <= s.Width {
		return n - 1, nil
	}
	remedy := fmt.Sprintf("give a number from 1 to %d", s.Width)
	if s.Names != nil {
		remedy += ", or one of " + phrase.List(s.Names, quote)
	}
	return 0, fmt.Errorf("%s: --target %s is not a column; %s", s.File, quote(name), remedy)
}

func (s sheet) describe(cols []int) string { return phrase.List(cols, s.Column) }
