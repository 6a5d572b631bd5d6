"""The Panel pages and the shell around them: layout and wiring only."""
