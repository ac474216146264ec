package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"
)

// A shareable is a result that can also be written for CI.
type shareable interface {
	WriteJUnit(io.Writer) error
}

// addReportFlags adds the flags for the files that publish writes.
func (s *session) addReportFlags(cmd *cobra.Command) {
	cmd.Flags().Var(&s.junit, "junit", "also write the verdicts as JUnit XML to `FILE`")
}

// reportFiles returns the paths that those flags name.
func (s *session) reportFiles() []string { return []string{string(s.junit)} }

// publish is emit for a command with report flags.
func (s *session) publish(ctx context.Context, result shareable, asText, asJSON func(io.Writer) error) error {
	if err := s.emit(ctx, asText, asJSON); err != nil {
		return err
	}
	if s.junit != "" {
		return s.writeFile(ctx, string(s.junit), result.WriteJUnit)
	}
	return nil
}
