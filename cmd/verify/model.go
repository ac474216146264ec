package main

import (
	"errors"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rkbsverify/rkbsverify/proofcheck"
)

// addModelFlags adds the arguments MODEL and DATA, and the flags that describe them and a step.
func (s *session) addModelFlags(cmd *cobra.Command, files *proofcheck.Files) {
	cmd.Args = cobra.MatchAll(s.files(0, 2), func(_ *cobra.Command, args []string) error {
		if slices.Contains(args, "") {
			return errors.New("a file name is empty")
		}
		padded := append(slices.Clone(args), "", "")
		files.Model, files.Data, files.Jobs = padded[0], padded[1], s.jobs
		return nil
	})
	f := cmd.Flags()
	f.Var((*listFlag)(&files.Activations), "activation", "activation `A[,A...]`: one name for the hidden layers (the last is then linear), or one per layer")
	f.Var((*trimmedFlag)(&files.Loss), "loss", "the `LOSS`: mse, cross-entropy or bce (default from the target columns)")
	f.Var((*listFlag)(&files.Targets), "target", "target columns `COL[,COL...]` (default those after the model's inputs)")
	f.Var((*trimmedFlag)(&files.Rate), "lr", "learning rate `R` (default 0.01, or the problem file's)")
	f.Var((*trimmedFlag)(&files.Step), "step", "the `KIND` of step: sgd or paper (default sgd, or the problem file's)")
	f.Var(s.input(&files.After), "after", "the step is this checkpoint `MODEL` minus the first")
	f.Var((*listFlag)(&files.Alphas), "alpha", "the bias scale α per layer, `A[,A...]`, for a framework's model")
	f.Var((*listFlag)(&files.Layers), "layers", "layer order `NAME,...`, when names and shapes leave it open")
	f.Var((*trimmedFlag)(&files.Layout), "layout", "the weights' `LAYOUT`, when shapes leave it open: out-in (PyTorch) or in-out (scikit-learn)")
	f.Var(intFlag{&files.Rows, 1, math.MaxInt32}, "rows", "use only the first `N` rows")
}

// addGraphFlags is addModelFlags for a command that takes any graph, or one operator.
func (s *session) addGraphFlags(cmd *cobra.Command, files *proofcheck.Files) {
	s.addModelFlags(cmd, files)
	cmd.Args = cobra.MatchAll(cmd.Args, func(_ *cobra.Command, args []string) error {
		if files.Operator != "" && len(args) == 1 {
			files.Model, files.Data = "", args[0]
		}
		return nil
	})
	f := cmd.Flags()
	f.Var(s.input(&files.Labels), "labels", "the targets, where INPUTS has none, as an array or a table in `FILE`")
	f.Var((*trimmedFlag)(&files.Operator), "op", "in place of MODEL, the ONNX operator `NAME`; INPUTS holds its inputs in order")
	f.StringArrayVar(&files.Attributes, "attr", nil, "an attribute `K=V` of --op, with commas in a list; may be repeated")
}

// addPenaltyFlags adds the flag that weighs the total variation.
func addPenaltyFlags(cmd *cobra.Command, files *proofcheck.Files) {
	cmd.Flags().Var((*listFlag)(&files.Betas), "beta", "the weights `B[,B...]` in the total variation: one for all, per hidden layer or per hidden neuron (default 1)")
}

// addTypeFlag adds the flag for the float type that a framework works in.
func addTypeFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().Var((*trimmedFlag)(name), "type", "the framework's `TYPE`: float64, float32, float16 or bfloat16 (default float32)")
}
