"""The one-hidden-layer network and its compiled training loop."""
