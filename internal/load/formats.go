package load

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A signature recognises a file format.
type signature struct {
	name       string
	extensions []string
	content    func(data []byte) bool // may be nil
}

// A modelFormat is one kind of model file. The layer names given to read are
// those of --layers. A format that is recognised but cannot be read has a
// remedy in place of read.
type modelFormat struct {
	signature
	read   func(f file, layers []string) (*model, error)
	remedy string
}

const saveAsSafetensors = "save the weights with safetensors.torch.save_file(model.state_dict(), \"model.safetensors\")"

var modelFormats = []modelFormat{
	{signature{"safetensors", []string{".safetensors"}, isSafetensors}, readSafetensors, ""},
	{signature{"problem file", []string{".json"}, isJSONObject}, readProblemFile, ""},
	{signature{"ONNX", []string{".onnx"}, nil}, nil, saveAsSafetensors},
	{signature{"PyTorch pickle", []string{".pt", ".pth", ".ckpt", ".bin"}, nil}, nil, saveAsSafetensors},
	{signature{"NumPy archive", []string{".npz"}, nil}, nil,
		"save the arrays with safetensors.numpy.save_file, as 0.weight (outputs × inputs), 0.bias, 1.weight, …"},
}

// A dataFormat is one kind of data file, with a remedy if it cannot be read.
type dataFormat struct {
	signature
	open   func(f file) (sheet, error)
	remedy string
}

// dataFormats leaves out text tables, which is what any other file is taken for.
var dataFormats = []dataFormat{
	{signature{"NumPy array", []string{".npy"}, isNpy}, openNpy, ""},
	{signature{"spreadsheet", []string{".xlsx", ".xls", ".ods", ".numbers"}, nil}, nil, "save the sheet as CSV"},
	{signature{"Parquet", []string{".parquet"}, nil}, nil, "write it with DataFrame.to_csv"},
	{signature{"compressed", []string{".gz", ".zip", ".bz2", ".xz", ".zst"}, nil}, nil, "unpack it first"},
	{signature{"NumPy archive", []string{".npz"}, nil}, nil, "save one array with numpy.save(\"data.npy\", numpy.column_stack([x, y]))"},
	{signature{"model", []string{".safetensors", ".onnx", ".pt", ".json"}, isSafetensors}, nil, "give the model first, then a CSV or .npy file"},
}

func (s signature) hasContent(f file) bool { return s.content != nil && s.content(f.data) }

func (s signature) hasExtension(f file) bool {
	return slices.Contains(s.extensions, strings.ToLower(filepath.Ext(f.name)))
}

type recogniser interface {
	hasContent(file) bool
	hasExtension(file) bool
}

// recognise picks a format by the file's content and, failing that, its name.
func recognise[F recogniser](formats []F, f file) (format F, ok bool) {
	for _, matches := range []func(F, file) bool{F.hasContent, F.hasExtension} {
		for _, format := range formats {
			if matches(format, f) {
				return format, true
			}
		}
	}
	return format, false
}

func readModel(f file, layers []string) (*model, error) {
	format, ok := recognise(modelFormats, f)
	switch {
	case bytes.HasPrefix(f.data, []byte("version https://git-lfs")):
		return nil, fmt.Errorf("%s: this is a Git LFS pointer, not the model; run git lfs pull", f.name)
	case !ok:
		return nil, fmt.Errorf("%s: not a model; give a .safetensors file or a .json problem file first, and the data second", f.name)
	case format.read == nil:
		return nil, fmt.Errorf("%s: %s files cannot be read; %s", f.name, format.name, format.remedy)
	}
	m, err := format.read(f, layers)
	if err != nil {
		return nil, err
	}
	m.file, m.format = f.name, format.name
	return m, nil
}

func openSheet(f file) (sheet, error) {
	format, ok := recognise(dataFormats, f)
	switch {
	case !ok:
		return openCSV(f)
	case format.open == nil:
		return nil, fmt.Errorf("%s: %s files cannot be read as data; %s", f.name, format.name, format.remedy)
	}
	return format.open(f)
}
