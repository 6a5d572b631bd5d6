"""A decision, its worth, its weak spots and its drivers, as HTML that follows the theme and prints sharply."""
