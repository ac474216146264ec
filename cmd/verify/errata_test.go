package main

import (
	"testing"

	"github.com/rkbsverify/rkbsverify/proofcheck"
)

func TestErrataStatus(t *testing.T) {
	for verdict, want := range map[proofcheck.Verdict]status{
		proofcheck.Fails: statusOK, proofcheck.Holds: statusFails,
		proofcheck.Undecided: statusUndecided, proofcheck.NotApplicable: statusUndecided,
	} {
		if got := errataStatus([]proofcheck.Result{{Verdict: verdict}, {Verdict: proofcheck.Fails}}); got != want {
			t.Errorf("%s gives status %d, want %d", verdict, got, want)
		}
	}
}
