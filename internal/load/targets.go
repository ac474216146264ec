package load

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/internal/network"
)

var one = exact.IntNumber(1)

func defaultLoss(targets, outputs int) network.Loss {
	if targets == 1 && outputs > 1 {
		return network.CrossEntropy
	}
	return network.MSE
}

// targetWidth returns how many numbers a loss needs for each row.
func targetWidth(loss network.Loss, outputs int) int {
	if loss == network.CrossEntropy {
		return 1
	}
	return outputs
}

func checkTarget(y exact.Number, loss network.Loss, outputs int) error {
	switch loss {
	case network.CrossEntropy:
		label, ok := y.Int64()
		if !ok {
			return fmt.Errorf("%s is not a label; cross-entropy needs a whole number from 0 to %d here", quote(y.String()), outputs-1)
		}
		if label < 0 || label >= int64(outputs) {
			return fmt.Errorf("label %d is out of range, since the model has %s; count labels from 0 to %d", label, count(outputs, "output"), outputs-1)
		}
	case network.BCE:
		if y.Sign() < 0 || y.Cmp(one) > 0 {
			return fmt.Errorf("target %s is out of range; bce needs targets from 0 to 1", quote(y.String()))
		}
	}
	return nil
}

// A targetReader collects the targets of a sheet's rows: numbers, labels,
// one-hot rows, or words that stand for labels.
type targetReader struct {
	sheet   sheet
	cols    []int
	loss    network.Loss
	outputs int
	classes int // how many words the column may hold; 0 if none

	y         []exact.Number
	words     []string          // folded, one for each row read
	spellings map[string]string // of every folded word in the file
	firstWord string            // its place
}

func newTargetReader(s sheet, cols []int, loss network.Loss, outputs int) (*targetReader, error) {
	r := &targetReader{sheet: s, cols: cols, loss: loss, outputs: outputs, spellings: make(map[string]string)}
	switch {
	case loss == network.CrossEntropy && outputs == 1:
		return nil, fmt.Errorf("%s: cross-entropy is always 0 for a model with 1 output; use --loss bce or --loss mse", s.layout().file)
	case loss != network.CrossEntropy && len(cols) != outputs:
		return nil, fmt.Errorf("%s: it has 1 target column, but %s needs one for each of the model's %d outputs; for labels use --loss cross-entropy",
			s.layout().file, loss, outputs)
	case loss == network.CrossEntropy && len(cols) == 1:
		r.classes = outputs
	case loss == network.BCE && outputs == 1:
		r.classes = 2
	}
	return r, nil
}

func (r *targetReader) hasWords() bool { return len(r.words) > 0 }

// read takes the targets of the sheet's current row.
func (r *targetReader) read() error {
	if len(r.cols) == 1 {
		if word := r.sheet.word(r.cols[0]); word != "" || r.hasWords() {
			return r.readWord(word)
		}
	}
	oneHot := r.loss == network.CrossEntropy && len(r.cols) > 1
	start := len(r.y)
	for _, col := range r.cols {
		y, err := r.sheet.number(col)
		if err != nil {
			return err
		}
		if err := checkTarget(y, r.loss, r.outputs); err != nil && !oneHot {
			return fmt.Errorf("%s: %w; if the targets are in another column, name it with --target", r.sheet.place(col), err)
		}
		r.y = append(r.y, y)
	}
	if !oneHot {
		return nil
	}
	row := r.y[start:]
	nonZero := func(y exact.Number) bool { return y.Sign() != 0 }
	label := slices.IndexFunc(row, nonZero)
	if label < 0 || row[label].Cmp(one) != 0 || slices.ContainsFunc(row[label+1:], nonZero) {
		return fmt.Errorf("%s: the targets are not a single 1 among zeros; give cross-entropy one column of labels, or use --loss mse", r.sheet.place(r.cols[0]))
	}
	r.y = append(r.y[:start], exact.IntNumber(int64(label)))
	return nil
}

func (r *targetReader) readWord(word string) error {
	col := r.cols[0]
	switch {
	case word == "":
		if _, err := r.sheet.number(col); err != nil {
			return err
		}
		return fmt.Errorf("%s: the label is the word %s, but later labels are numbers; use one kind throughout", r.firstWord, quote(r.spellings[r.words[0]]))
	case len(r.y) > 0:
		return fmt.Errorf("%s: %s is not a number, as the targets above it are; mend the cell or remove the row", r.sheet.place(col), quote(word))
	case r.classes == 0:
		return fmt.Errorf("%s: %s is not a number; mend the cell or, for two named classes, use --loss bce", r.sheet.place(col), quote(word))
	case !r.hasWords():
		r.firstWord = r.sheet.place(col)
	}
	r.words = append(r.words, r.learn(word))
	return nil
}

func (r *targetReader) learn(word string) string {
	key := fold(word)
	if _, known := r.spellings[key]; !known {
		r.spellings[key] = word
	}
	return key
}

// skim looks at a row past --rows, since a word's label depends on all the words.
func (r *targetReader) skim() {
	if !r.hasWords() {
		return
	}
	if word := r.sheet.word(r.cols[0]); word != "" {
		r.learn(word)
	}
}

// finish returns the targets. Words are numbered in alphabetical order, which
// needs every class to appear.
func (r *targetReader) finish() (network.Table, []Fact, error) {
	var notes []Fact
	if r.hasWords() {
		keys := slices.Sorted(maps.Keys(r.spellings))
		var words, numbered []string
		for label, key := range keys {
			words = append(words, quote(r.spellings[key]))
			numbered = append(numbered, fmt.Sprintf("%s = %d", words[label], label))
		}
		if len(keys) != r.classes {
			return network.Table{}, nil, fmt.Errorf("%s: the column has %s (%s), but the model has %d classes; mend the spelling, or write labels as numbers from 0",
				r.firstWord, count(len(keys), "different word"), list(words), r.classes)
		}
		for _, key := range r.words {
			label, _ := slices.BinarySearch(keys, key)
			r.y = append(r.y, exact.IntNumber(int64(label)))
		}
		notes = append(notes, note(true, "labels are numbered in alphabetical order: "+list(numbered)))
	}
	cols := targetWidth(r.loss, r.outputs)
	return network.Table{Rows: len(r.y) / cols, Cols: cols, Data: r.y}, notes, nil
}
