"""From a table to what each learner reads: columns, derived columns, bins, and smooth functions of the bins."""
