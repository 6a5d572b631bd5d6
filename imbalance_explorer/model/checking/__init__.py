"""Whether new rows are still like those that a model learned from."""
