"""How a result shows itself at the end of a notebook cell."""

from html import escape

import pandas as pd


def captioned_html(table: pd.DataFrame, notes: list[str]) -> str:
    """A table and its notes for a notebook, with all text escaped."""
    paragraphs = "".join(f"<p>{escape(note)}</p>" for note in notes)
    # The classes stop notebooks from setting text between dollar signs as maths.
    return f'<div class="tex2jax_ignore mathjax_ignore">{table.to_html()}{paragraphs}</div>'
