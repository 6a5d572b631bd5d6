"""One frozen recipe, from data choices to a decision, and running it."""
