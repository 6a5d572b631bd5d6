"""Members' scores, their Pareto front, and the rules that choose among them."""
