"""Plans that say which rows train a model and which score it."""
