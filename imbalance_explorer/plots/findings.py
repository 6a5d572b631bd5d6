"""A dataset's findings in the order that they matter, with the alike merged."""

from collections.abc import Iterable
from dataclasses import dataclass

from markupsafe import Markup

from imbalance_explorer.data.findings import Finding
from imbalance_explorer.errors import listed, quoted
from imbalance_explorer.plots.markup import bullets, joined, tag

_GRAVEST = ("leak", "withdrawn", "time", "groups", "few positives", "few negatives", "conflicts", "duplicates")
_MILDEST = ("identifier", "mostly empty", "many categories", "constant")
_MERGED_FROM = 4


@dataclass(frozen=True)
class Alike:
    """One finding, or several of one kind."""

    findings: tuple[Finding, ...]

    @property
    def kind(self) -> str:
        return self.findings[0].kind

    @property
    def columns(self) -> list[str]:
        return [finding.column for finding in self.findings if finding.column]

    def text(self, shareable: bool = False) -> str:
        first, *rest = self.findings
        said = first.shareable if shareable else first.message
        others = listed([quoted(finding.column) for finding in rest if finding.column], 8)
        return f"{said} {len(rest):,} more are alike{others and f': {others}'}." if rest else said


def in_order(findings: Iterable[Finding]) -> list[Alike]:
    """The gravest first. Each leak stands alone, since each needs its own decision."""
    by_kind: dict[str, list[Finding]] = {kind: [] for kind in _GRAVEST}
    for finding in findings:
        by_kind.setdefault(finding.kind, []).append(finding)
    kinds = sorted(by_kind, key=lambda kind: _MILDEST.index(kind) if kind in _MILDEST else -1)
    return [
        alike
        for kind in kinds
        for alike in (
            [Alike(tuple(by_kind[kind]))]
            if len(by_kind[kind]) >= _MERGED_FROM and kind != "leak"
            else [Alike((finding,)) for finding in by_kind[kind]]
        )
    ]


def finding_note(alike: Alike, *buttons: Markup) -> Markup:
    each = tag("details", tag("summary", "Show each"), bullets(alike.findings)) if len(alike.findings) > 1 else ""
    return tag(
        "div.note.fault" if alike.kind == "leak" else "div.note", tag("span", alike.text(), each), joined(*buttons)
    )
