package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"os"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rkbsverify/rkbsverify/golden"
)

// truthCommand is
//
//	truth REPORT CLAIM VALUE TRUTH KEY
//
// It requires that both ends of each enclosure of a value in a JSON report are
// within a unit and a half in the 50th digit of the number under KEY in a
// truth.json.
func truthCommand(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 5 {
		ts.Fatalf("usage: truth REPORT CLAIM VALUE TRUTH KEY")
	}
	var report struct{ Claims []golden.Claim }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &report))
	var got golden.Value
	for _, c := range report.Claims {
		if c.ID == args[1] {
			got = c.Values[args[2]]
		}
	}
	var truth map[string]json.RawMessage
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[3])), &truth))
	text := string(truth[args[4]])
	if got.Rank == 0 {
		text = "[[" + text + "]]"
	}
	var want [][]string
	ts.Check(json.Unmarshal([]byte(text), &want))
	if len(want) == 0 || len(got.Rows) < len(want) {
		ts.Fatalf("%d rows, want %d", len(got.Rows), len(want))
	}

	number := func(s string) *big.Rat {
		q, ok := new(big.Rat).SetString(s)
		if !ok {
			ts.Fatalf("%q is not a number", s)
		}
		return q
	}
	for r, row := range want {
		for i, s := range row {
			_, exponent, _ := strings.Cut(s, "e")
			limit := number("1.5e-49")
			if exponent != "" {
				limit.Mul(limit, number("1e"+exponent))
			}
			for _, end := range []string{got.Rows[r][i].Lo, got.Rows[r][i].Hi} {
				gap := new(big.Rat).Sub(number(end), number(s))
				if gap.Abs(gap).Cmp(limit) <= 0 {
					continue
				}
				if negated {
					return
				}
				ts.Fatalf("[%d][%d] has the end %s, want %s", r, i, end, s)
			}
		}
	}
	if negated {
		ts.Fatalf("the values agree")
	}
}

// modelCommand is
//
//	model FILE NAME=ROWS,COLUMNS=VALUE...
//
// It writes a safetensors file of constant float64 tensors.
func modelCommand(ts *testscript.TestScript, _ bool, args []string) {
	var entries []string
	var data []byte
	for _, tensor := range args[1:] {
		fields := strings.Split(tensor, "=")
		value, err := strconv.ParseFloat(fields[2], 64)
		ts.Check(err)
		size, start := 1, len(data)
		for length := range strings.SplitSeq(fields[1], ",") {
			n, err := strconv.Atoi(length)
			ts.Check(err)
			size *= n
		}
		for range size {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
		}
		entries = append(entries, fmt.Sprintf(`%q:{"dtype":"F64","shape":[%s],"data_offsets":[%d,%d]}`, fields[0], fields[1], start, len(data)))
	}
	header := "{" + strings.Join(entries, ",") + "}"
	file := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), append(file, data...), 0o666))
}

// replaceCommand is
//
//	replace FILE OLD NEW
//
// It replaces every OLD in the file, and requires that there is one.
func replaceCommand(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s has no %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o666))
}
