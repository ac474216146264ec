package main

import "github.com/spf13/cobra"

// goldenCommands lists the subcommands of golden, one file each.
var goldenCommands = []func(*session) *cobra.Command{
	goldenBernoulliCommand,
	goldenCheckCommand,
	goldenMakeCommand,
	goldenNetworkCommand,
	goldenSeriesCommand,
}

func goldenCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "golden COMMAND",
		Short: "Make test vectors, and recompute golden files",
		Args:  positional(1, 0),
		// Args lets nothing through; without a Run, cobra would not ask it.
		Run: func(*cobra.Command, []string) {},
	}
	for _, command := range goldenCommands {
		cmd.AddCommand(command(s))
	}
	return cmd
}
