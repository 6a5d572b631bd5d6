"""Ways to rebalance training rows."""
