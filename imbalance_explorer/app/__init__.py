"""The interactive app: its state, and the Panel views on it."""
