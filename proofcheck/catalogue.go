package proofcheck

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// catalogue lists every claim, in the order of a report.
var catalogue = []*Claim{
	bernoulliClaim,
	tanhClaim,
	taylorClaim,
	sigma0Claim,
	helpersClaim,
	backpropClaim,
	identityClaim,
	featuresClaim,
	linearClaim,
	lemma1Claim,
	lemma2Claim,
	windowClaim,
	holderClaim,
}

// Claims returns every claim in the catalogue. They must not be changed.
func Claims() []*Claim { return slices.Clone(catalogue) }

// Select returns the claims whose IDs match any of the globs, such as
// "series.*", in the catalogue's order. Without globs it returns the claims of
// a default run. A glob that matches nothing is an error.
func Select(globs ...string) ([]*Claim, error) {
	if len(globs) == 0 {
		return Claims(), nil
	}
	chosen := map[*Claim]bool{}
	for _, glob := range globs {
		found := false
		for _, c := range catalogue {
			match, err := path.Match(strings.ToLower(strings.TrimSpace(glob)), c.ID)
			if err != nil {
				return nil, fmt.Errorf("claim %q: %w", glob, err)
			}
			if match {
				chosen[c], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("no claim matches %q; `verify claims` lists them", glob)
		}
	}
	return slices.DeleteFunc(Claims(), func(c *Claim) bool { return !chosen[c] }), nil
}
