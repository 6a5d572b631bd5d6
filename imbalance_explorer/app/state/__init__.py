"""What each page knows, its saved form, and background jobs. No widgets."""
