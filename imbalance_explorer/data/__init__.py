"""From a file to a dataset, its splits and its encoding."""
