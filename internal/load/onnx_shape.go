package load

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// openSize stands for a size that the file leaves open, such as the batch's. It
// is a large prime, so that a reshape that mixes rows cannot fit by chance.
const openSize = 1_000_003

type onnxShape []int64

func (s onnxShape) String() string {
	sizes := make([]string, len(s))
	for i, n := range s {
		if sizes[i] = strconv.FormatInt(n, 10); n > 0 && n%openSize == 0 {
			sizes[i] = "?"
		}
	}
	return "[" + strings.Join(sizes, " ") + "]"
}

// size returns the number of elements, if every axis has some and that fits.
func (s onnxShape) size() (int64, bool) {
	total := int64(1)
	for _, n := range s {
		if n < 1 || n > 1<<62/total {
			return 0, false
		}
		total *= n
	}
	return total, true
}

// stride returns the distance between neighbours along an axis.
func (s onnxShape) stride(axis int) int64 {
	n, _ := s[axis+1:].size()
	return n
}

// axisIndex resolves an axis, which counts from the end if it is negative.
func axisIndex(axis int64, rank int) (int, error) {
	if axis < -int64(rank) || axis >= int64(rank) {
		return 0, fmt.Errorf("a tensor of rank %d has no axis %d", rank, axis)
	}
	return (int(axis) + rank) % rank, nil
}

// reshaped applies Reshape: −1 takes what is left, and 0 copies a size unless
// it is literal.
func (s onnxShape) reshaped(target []int64, literalZero bool) (onnxShape, error) {
	out := onnxShape(slices.Clone(target))
	for i, n := range out {
		if n == 0 && !literalZero && i < len(s) {
			out[i] = s[i]
		}
	}
	total, _ := s.size()
	if i := slices.Index(out, -1); i >= 0 {
		out[i] = 1
		if rest, ok := out.size(); ok {
			out[i] = total / rest
		}
	}
	if n, ok := out.size(); !ok || n != total {
		return nil, fmt.Errorf("shape %v cannot become %v", s, target)
	}
	return out, nil
}

func (s onnxShape) flattened(axis int64) (onnxShape, error) {
	i, err := len(s), error(nil)
	if axis != int64(len(s)) {
		i, err = axisIndex(axis, len(s))
	}
	rows, _ := s[:i].size()
	cols, _ := s[i:].size()
	return onnxShape{rows, cols}, err
}

// markAxes returns, for each axis of a tensor, whether it is listed.
func markAxes(axes []int64, rank int) ([]bool, error) {
	marked := make([]bool, rank)
	for _, axis := range axes {
		i, err := axisIndex(axis, rank)
		if err != nil {
			return nil, err
		}
		if marked[i] {
			return nil, errors.New("it names an axis twice")
		}
		marked[i] = true
	}
	return marked, nil
}

// squeezed drops the axes or, if none is given, all of size 1.
func (s onnxShape) squeezed(axes []int64) (out onnxShape, err error) {
	marked, err := markAxes(axes, len(s))
	for i, drop := range marked {
		if drop && s[i] != 1 {
			return nil, fmt.Errorf("axis %d of shape %v is not of size 1", i, s)
		}
		if !drop && (len(axes) > 0 || s[i] != 1) {
			out = append(out, s[i])
		}
	}
	return out, err
}

func (s onnxShape) unsqueezed(axes []int64) (out onnxShape, err error) {
	if len(s)+len(axes) > maxONNXList {
		return nil, fmt.Errorf("it passes the limit of %d axes", maxONNXList)
	}
	marked, err := markAxes(axes, len(s)+len(axes))
	for _, added := range marked {
		if added {
			out = append(out, 1)
		} else {
			out, s = append(out, s[0]), s[1:]
		}
	}
	return out, err
}

// padded returns s with leading axes of size 1, up to that rank, as broadcasting does.
func (s onnxShape) padded(rank int) onnxShape {
	return append(slices.Repeat(onnxShape{1}, max(rank-len(s), 0)), s...)
}
