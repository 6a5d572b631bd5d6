"""Results in, one static HTML file out."""
