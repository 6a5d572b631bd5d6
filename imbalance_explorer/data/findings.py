"""One thing that the user should know about the data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """A sentence about a column or some lines.

    `shareable` says the same without quoting a cell, for reports that leave the user's computer.
    """

    kind: str
    message: str
    column: str | None = None
    shareable: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "shareable", self.shareable or self.message)

    def __str__(self) -> str:
        return self.message
