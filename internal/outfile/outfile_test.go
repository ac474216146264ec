package outfile

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func text(s string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, werr := io.WriteString(w, s)
		return errors.Join(werr, err)
	}
}

func wantFolder(t *testing.T, entries int, name, content string) {
	t.Helper()
	list, err := os.ReadDir(".")
	must(t, err)
	got, err := os.ReadFile(name)
	must(t, err)
	if len(list) != entries || string(got) != content {
		t.Errorf("folder holds %v and %s holds %.20q; want %d entries and %q", list, name, got, entries, content)
	}
}

func TestCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("in", []byte("input"), 0o666))
	must(t, os.Mkdir("dir", 0o777))
	if err := errors.Join(os.Symlink("in", "soft"), os.Link("in", "hard"), os.Symlink(".", "here")); err != nil {
		t.Skip("no links here:", err)
	}
	for outputs, want := range map[string]string{
		"new other":    "",
		"new dir/new":  "",
		"in":           "overwrite the input",
		"dir/../in":    "overwrite the input",
		"soft":         "overwrite the input",
		"hard":         "overwrite the input",
		"here/in":      "overwrite the input",
		"new here/new": "two outputs",
		"missing/new":  "folder missing does not exist",
		"dir":          "dir: cannot write",
	} {
		err := Check(strings.Fields(outputs), []string{"", "in"})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("Check(%s) = %v, want %q", outputs, err, want)
		}
	}
	wantFolder(t, 5, "in", "input")
}

func TestWriteIsWholeOrNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("out", text("first", nil)))
	broken := errors.New("broken")
	if err := Write("out", text(strings.Repeat("x", 1<<20), broken)); !errors.Is(err, broken) {
		t.Errorf("got %v, want the writer's error", err)
	}
	wantFolder(t, 1, "out", "first")
}

func TestWriteFollowsLinksAndKeepsPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("out", nil, 0o600))
	before, err := os.Stat("out")
	must(t, err)
	if err := os.Symlink("out", "link"); err != nil {
		t.Skip("no links here:", err)
	}
	must(t, Write("link", text("second", nil)))
	wantFolder(t, 2, "out", "second")
	after, err := os.Stat("out")
	must(t, err)
	if after.Mode() != before.Mode() {
		t.Errorf("mode went from %v to %v", before.Mode(), after.Mode())
	}
}
