package expr

import "testing"

func TestDashFromAWordProcessor(t *testing.T) {
	v, err := must(Parse("5 – 3")).Value(nil, 64)
	if q, ok := v.Rat(); err != nil || !ok || q.RatString() != "2" {
		t.Errorf("got %v, %v", v, err)
	}
}
