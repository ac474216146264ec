// Package outfile writes a file whole or not at all, and never over an input.
package outfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Check reports, before any long work, why the outputs could not be written:
// one is an input or another output under any name, or its place is not
// writable. Empty names are skipped.
func Check(outputs, inputs []string) error {
	for i, out := range outputs {
		if out == "" {
			continue
		}
		if isStream(out) {
			continue
		}
		for _, in := range inputs {
			if in != "" && sameFile(out, in) {
				return fmt.Errorf("%s: writing it would overwrite the input %s; choose another name", out, in)
			}
		}
		for _, other := range outputs[:i] {
			if other != "" && sameFile(out, other) {
				return fmt.Errorf("%s: two outputs would go to this one file; give each its own name", out)
			}
		}
		tmp, err := createBeside(resolve(out))
		if err != nil {
			return writeError(out, err)
		}
		tmp.Close()
		os.Remove(tmp.Name())
	}
	return nil
}

// Write replaces the file at path with what fill writes. After an error the
// file is as it was. A symbolic link is followed, and a device or a pipe is
// written in place.
func Write(path string, fill func(io.Writer) error) error {
	if isStream(path) {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return writeError(path, err)
		}
		return writeError(path, errors.Join(buffered(f, fill), f.Close()))
	}
	target := resolve(path)
	tmp, err := createBeside(target)
	if err != nil {
		return writeError(path, err)
	}
	defer os.Remove(tmp.Name())
	if old, err := os.Stat(target); err == nil {
		// A file system without permissions may refuse this; the content still counts.
		_ = tmp.Chmod(old.Mode().Perm())
	}
	if err := errors.Join(buffered(tmp, fill), tmp.Sync(), tmp.Close()); err != nil {
		return writeError(path, err)
	}
	return writeError(path, os.Rename(tmp.Name(), target))
}

func buffered(f *os.File, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 1<<16)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}

// createBeside makes an empty file that can later be renamed to target. A
// rename would also replace a read-only file, so that is refused here.
func createBeside(target string) (*os.File, error) {
	old, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err == nil {
		old.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	name := filepath.Join(filepath.Dir(target), ".verify-"+rand.Text()+".tmp")
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// isStream reports whether path is a device or a pipe.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// resolve follows the links in path, whose last element need not exist.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	// Split does not clean, so "link/../f" keeps the meaning the system gives it.
	dir, name := filepath.Split(path)
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return filepath.Join(target, name)
	}
	return path
}

// sameFile reports whether a and b are one file, or would be once created.
func sameFile(a, b string) bool {
	if sameEntry(a, b) {
		return true
	}
	a, b = resolve(a), resolve(b)
	return filepath.Base(a) == filepath.Base(b) && sameEntry(filepath.Dir(a), filepath.Dir(b))
}

func sameEntry(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// writeError names the user's path in place of the temporary file's.
func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: cannot write: the folder %s does not exist; create it first", path, filepath.Dir(path))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: cannot write: %w", path, err)
}
