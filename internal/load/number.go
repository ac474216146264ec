package load

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rkbsverify/rkbsverify/exact"
)

// A sum with a larger number cancels more bits than a check has by default, and
// the check would take minutes to find that out.
var (
	highest, lowest = exact.MustNumber("1e10000"), exact.MustNumber("-1e10000")
	errTooLarge     = errors.New("larger than the limit of 1e10000 for a number in a network; check its exponent")
)

// parseNumber reads a number of a network, its data or its step.
func parseNumber(text string) (exact.Number, error) {
	n, err := exact.ParseNumber(text)
	// Most texts need no comparison: 4,000 digits and an exponent of 3 stay below 16^4000 × 10^999.
	exponent := strings.LastIndexAny(text, "eEpP")
	suspect := len(text) > 4000 || exponent >= 0 && len(text)-exponent > 4
	if err == nil && suspect && (n.Cmp(highest) > 0 || n.Cmp(lowest) < 0) {
		return exact.Number{}, fmt.Errorf("%s is %w", quote(text), errTooLarge)
	}
	return n, err
}
