"""Decision trees as plain arrays, and the learners that grow them."""
