package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rkbsverify/rkbsverify/exact"
	"github.com/rkbsverify/rkbsverify/proofcheck"
)

const (
	// Two programs take turns for this long, and this often at least.
	raceTime, raceRounds = 30 * time.Second, 5
	// peerGuardBits covers what the peer loses to cancellation on this network.
	peerGuardBits = 44
)

// identityRows time whole programs, from reading the files to the verdict.
func identityRows(b builder) []row {
	prepare := sync.OnceValues(func() (*identityJob, error) { return newIdentityJob(b) })
	with := func(measure func(*identityJob) (timing, error)) func() (timing, error) {
		return func() (timing, error) {
			job, err := prepare()
			if err != nil {
				return timing{}, err
			}
			return measure(job)
		}
	}
	return []row{
		{"identity, 30 digits", with(func(j *identityJob) (timing, error) { return j.againstPeer(30) })},
		{"identity, 70 digits", with(func(j *identityJob) (timing, error) { return j.againstPeer(70) })},
	}
}

func identityClassifier() *classifier { return newClassifier(512, 784, 128, 64, 10) }

// An identityJob holds the paths of both programs and their inputs.
type identityJob struct{ verify, model, data, peer, peerInput string }

func newIdentityJob(b builder) (j *identityJob, err error) {
	j = &identityJob{model: filepath.Join(b.dir, modelFile), data: filepath.Join(b.dir, dataFile), peerInput: filepath.Join(b.dir, "peer.bin")}
	if j.peer, err = b.peer("identity"); err != nil {
		return nil, err
	}
	if j.verify, err = b.verify(); err != nil {
		return nil, err
	}
	c := identityClassifier()
	if err := c.write(b.dir); err != nil {
		return nil, err
	}
	return j, os.WriteFile(j.peerInput, c.forPeer(), 0o666)
}

// race runs two commands in turn, and returns their mean times and the second's output.
// Best times would mislead on a shared machine: a short run, or one on a single thread,
// finds a quiet spell more easily than the other side does.
func race(ours, theirs func() *exec.Cmd) (t timing, printed string, err error) {
	var total [2]time.Duration
	rounds := 0.0
	for ; rounds < raceRounds || total[0]+total[1] < raceTime; rounds++ {
		for side, cmd := range []*exec.Cmd{ours(), theirs()} {
			began := time.Now()
			if printed, err = output(cmd); err != nil {
				return t, "", err
			}
			total[side] += time.Since(began)
		}
	}
	return timing{ours: total[0].Seconds() / rounds, theirs: total[1].Seconds() / rounds}, printed, nil
}

func (j *identityJob) againstPeer(digits int) (timing, error) {
	bits := exact.DigitsToBits(digits)
	t, printed, err := race(
		func() *exec.Cmd {
			return checkCommand(j.verify, j.model, j.data, 1, "--claim", "identity", "--digits", strconv.Itoa(digits))
		},
		func() *exec.Cmd { return exec.Command(j.peer, j.peerInput, fmt.Sprint(bits+peerGuardBits)) })
	if err != nil {
		return t, err
	}
	t.route = fmt.Sprintf("`arb_mat_mul` and `arb_dot`, %d bits", bits+peerGuardBits)
	ours, err := j.values(digits)
	if err != nil {
		return t, err
	}
	theirs, err := readBalls(strings.NewReader(printed), len(ours))
	if err != nil {
		return t, err
	}
	return t, agree(ours, theirs, bits)
}

// values returns what the peer prints: all of f_Δ, then all of ⟨Φ,Ψ⟩.
func (j *identityJob) values(digits int) ([]exact.Ball, error) {
	problem, err := proofcheck.Load(proofcheck.Files{Model: j.model, Data: j.data, Activations: []string{"tanh"}})
	if err != nil {
		return nil, err
	}
	claims, err := proofcheck.Select("identity")
	if err != nil {
		return nil, err
	}
	report, err := proofcheck.Check(context.Background(), problem, proofcheck.Options{Digits: digits, Claims: claims})
	if err != nil {
		return nil, err
	}
	result := report.Result("identity")
	if result.Verdict != proofcheck.Holds {
		return nil, fmt.Errorf("%w: %s", errDisagree, result.Detail)
	}
	return slices.Concat(slices.Concat(result.Value("f_delta"), result.Value("inner"))...), nil
}
