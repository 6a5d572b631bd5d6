"""Results in, figures out. Shared by the app, notebooks and reports."""
