"""The model file: a zip of JSON and plain arrays, which is read without running anything."""
