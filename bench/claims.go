package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
)

// A checkJob is one run of `verify check`.
type checkJob struct {
	network *classifier
	threads int
	flags   []string
}

// checkCommand succeeds only if no claim fails. GOMAXPROCS keeps the garbage collector on the same threads.
func checkCommand(program, model, data string, threads int, flags ...string) *exec.Cmd {
	n := strconv.Itoa(threads)
	cmd := exec.Command(program, append([]string{"check", model, data, "--activation", "tanh", "--jobs", n}, flags...)...)
	cmd.Env = append(os.Environ(), "GOMAXPROCS="+n)
	return cmd
}

// claimRows time `verify check` against another job of the same program.
func claimRows(b builder) []row {
	verify := sync.OnceValues(b.verify)
	// command writes a job's network, and returns the command that checks it.
	command := func(name string, j checkJob) (func() *exec.Cmd, error) {
		program, err := verify()
		if err != nil {
			return nil, err
		}
		dir := filepath.Join(b.dir, name)
		return func() *exec.Cmd {
			return checkCommand(program, filepath.Join(dir, modelFile), filepath.Join(dir, dataFile), j.threads, j.flags...)
		}, j.network.write(dir)
	}
	against := func(route string, first, second checkJob) (timing, error) {
		ours, err := command("first", first)
		if err != nil {
			return timing{}, err
		}
		theirs, err := command("second", second)
		if err != nil {
			return timing{}, err
		}
		t, _, err := race(ours, theirs)
		t.route = route
		return t, err
	}
	twoThreads := func(c *classifier, flags []string) (timing, error) {
		return against("rkbsverify on one thread", checkJob{c, 2, flags}, checkJob{c, 1, flags})
	}
	wide, identity := func() *classifier { return newClassifier(300, 600, 160, 48, 10) }, []string{"--claim", "identity"}
	deep := func(layers int) checkJob {
		return checkJob{newClassifier(16, slices.Repeat([]int{8}, layers+1)...), 1, nil}
	}
	return []row{
		{"identity, two threads", func() (timing, error) { return twoThreads(identityClassifier(), identity) }},
		{"identity, two threads, 2,000 rows", func() (timing, error) { return twoThreads(newClassifier(2000, 784, 256, 128, 10), identity) }},
		{"check, every claim", func() (timing, error) {
			return against("rkbsverify on the identity alone", checkJob{wide(), 1, nil}, checkJob{wide(), 1, identity})
		}},
		{"check, two threads", func() (timing, error) { return twoThreads(wide(), nil) }},
		{"check, 100 layers", func() (timing, error) { return against("rkbsverify on 10 layers", deep(100), deep(10)) }},
	}
}
