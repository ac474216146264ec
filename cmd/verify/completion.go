package main

import (
	"cmp"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/rkbsverify/rkbsverify/proofcheck"
	"github.com/rkbsverify/rkbsverify/series"
)

// version returns the module's version as the Go tool recorded it.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown"
	}
	return cmp.Or(info.Main.Version, "(devel)") + ", built with " + info.GoVersion
}

// flagValues returns the values of a flag that takes a name.
var flagValues = map[string]func() []string{
	"kind":     func() []string { return []string{"ntk", "feature"} },
	"loss":     func() []string { return []string{"mse", "cross-entropy", "bce"} },
	"rounding": func() []string { return []string{"nearest", "up", "down", "zero"} },
	"step":     func() []string { return []string{"sgd", "paper"} },
	"type":     func() []string { return []string{"float64", "float32", "float16", "bfloat16"} },
	"activation": func() (names []string) {
		for _, a := range series.Activations() {
			names = append(names, a.Name())
		}
		return names
	},
	"claim": func() (ids []string) {
		for _, c := range proofcheck.Claims() {
			ids = append(ids, cobra.CompletionWithDesc(c.ID, c.Statement))
		}
		return ids
	},
}

// completeFlags lets the shell ask for flagValues, in cmd and all commands below it.
func completeFlags(cmd *cobra.Command) {
	for flag, values := range flagValues {
		if cmd.Flags().Lookup(flag) != nil || cmd.PersistentFlags().Lookup(flag) != nil {
			// The only error is that the flag has its function already.
			_ = cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
				return values(), cobra.ShellCompDirectiveNoFileComp
			})
		}
	}
	for _, sub := range cmd.Commands() {
		completeFlags(sub)
	}
}
