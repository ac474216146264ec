package golden

import (
	"bytes"
	"testing"
)

// FuzzParse requires that whatever is read can be written and read again unchanged.
func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"format":"rkbsverify/golden/1","kind":"report","digits":5,"problem":{},"claims":[{"id":"a","verdict":"not-applicable","hypothesis":"h",
"values":{"r":{"lo":"0.5","hi":"0.5","exact":"1/2"},"f":[null,[{"lo":"-inf","hi":"1e-3"}]]}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var texts [2]bytes.Buffer
		for i := range texts {
			file, err := parse(data)
			if err != nil && i == 0 {
				return
			}
			if err == nil {
				err = file.Write(&texts[i])
			}
			if err != nil {
				t.Fatal(err)
			}
			data = texts[i].Bytes()
		}
		if texts[0].String() != texts[1].String() {
			t.Fatalf("%s became %s", &texts[0], &texts[1])
		}
	})
}
