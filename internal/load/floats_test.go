package load

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rkbsverify/rkbsverify/internal/floats"
)

// readPairs returns the rows of files with these contents, or the error.
func readPairs(t *testing.T, contents ...string) (rows [][2]float64, err error) {
	var paths []string
	for i, content := range contents {
		paths = append(paths, filepath.Join(t.TempDir(), fmt.Sprint("file", i)))
		if err := os.WriteFile(paths[i], []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	r, err := OpenFloats(floats.Float32, paths, "x", "y")
	if err != nil {
		return nil, err
	}
	defer r.Close()
	for {
		row, err := r.Next()
		if row == nil {
			return rows, err
		}
		rows = append(rows, [2]float64(row))
	}
}

func rawArray(descr, order, shape, body string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, order, shape)
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + body
}

func TestFloatRows(t *testing.T) {
	const clean = "[[0.5 -0] [-Inf NaN]]"
	x := rawArray("<f2", "False", "2,", "\x00\x38\x00\xfc")
	square := func(order string) string { return rawArray("<f2", order, "2, 2", "12345678") }
	for _, c := range []struct {
		files []string
		want  string
	}{
		{[]string{"x,y\n0.5,-0.0\n-inf,nan"}, clean},
		{[]string{"\ufeffResults\r\n;Y;X\r\n0;-0;0,5\r\n\r\n# later\r\n1;NaN;−Infinity\r\n"}, clean},
		{[]string{"# x y\n0x1p-1 -0x0p0\n-inf -nan\n"}, clean},
		{[]string{"0.50000001,-1e-60\r-1e39,nan\r"}, clean},
		{[]string{x, rawArray(">f4", "True", "2, 1", "\x80\x00\x00\x00\x7f\xc0\x00\x00")}, clean},
		{[]string{"x,y\n1,2\n3,oops\n"}, `line 3, column 2 ("y"): "oops" is not a number`},
		{[]string{"x,y\n1,2\n3,\n4,5\n"}, `line 3, column 2 ("y"): the cell is empty`},
		{[]string{"x,out\n1,2\n"}, "no column is named y"},
		{[]string{"x,y,Y\n1,2,3\n"}, "more than one column is named y"},
		{[]string{"1,2,3\n"}, "no header"},
		{[]string{"x;y\n1,234;2\n"}, "could be decimal or separate thousands"},
		{[]string{"x,y\n"}, "no rows"},
		{[]string{""}, "empty"},
		{[]string{strings.Repeat("1,", streamChunk)}, "longer than the limit"},
		{[]string{x}, "an array holds one column"},
		{[]string{x, "1\n2\n"}, "not a .npy array"},
		{[]string{x, square("False")}, "has 2 entries, but"},
		{[]string{x, x[:len(x)-1]}, "ends after 1 of its 2 entries"},
		{[]string{x, x + x}, "bytes follow"},
		{[]string{square("False"), square("True")}, "storage order"},
		{[]string{square("True"), rawArray("<f2", "False", "4,", "12345678")}, "Fortran order"},
		{[]string{x, rawArray("<i2", "False", "2,", "1234")}, "has type i2"},
		{[]string{x, rawArray("<f8", "False", "2,", "0123456789abcdef")}, "is not a float32"},
	} {
		rows, err := readPairs(t, c.files...)
		got := fmt.Sprint(rows)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%.60q gives %s, want %s", c.files, got, c.want)
		}
	}
}

func TestRowsAcrossChunks(t *testing.T) {
	// Each padding puts the first chunk's end at another place in a row.
	const row, rows = "1,2,\"a\r\nb\"\r\n", streamChunk/12 + 100
	for _, padding := range []int{0, 7, 8, 11} {
		got, err := readPairs(t, "x,y,note"+strings.Repeat(" ", padding)+"\r\n"+strings.Repeat(row, rows)+"3,?,c")
		if want := fmt.Sprintf("line %d,", 2*rows+2); len(got) != rows || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("padding %d: %d rows and %v, want %d and an error at %s", padding, len(got), err, rows, want)
		}
	}
}
