"""When two spellings are one category, and when "NA" is a category."""

from collections.abc import Iterable, Sequence

import pandas as pd

from imbalance_explorer.arrays import TEXT
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.reading.cells import folded, is_like, label_key
from imbalance_explorer.errors import quoted

NAMIBIA = "NA"  # or North America
MOST_SPELLINGS = 1000  # with more distinct values, a column may hold identifiers, whose case matters
TRUTHS = {"true": "1", "false": "0"}
_SHORT_WORDS = {"no", "ok", "ko", "ja", "si", "sí", "да"}


def are_codes(text: pd.Series) -> bool:
    """Whether the cells are capitals such as DE and FR, or EU and APAC, among which NA is no gap."""
    others = pd.Series(text.dropna().unique(), dtype=TEXT)
    pairs = others[is_like(others, "[A-Z]{2}") & ~others.str.lower().isin(_SHORT_WORDS)]
    return len(pairs) > 0 and is_like(others, "[A-Z]{2,5}").mean() >= 0.8


def one_spelling(text: pd.Series, name: str) -> tuple[pd.Series, tuple[Finding, ...]]:
    """Merge categories that look alike, each under its commonest spelling."""
    counts = text.value_counts()
    commonest: dict[str, str] = {}
    words = [word for word in counts.index if not _is_code(word)] if len(counts) <= MOST_SPELLINGS else []
    spellings = {word: commonest.setdefault(folded(word), word) for word in words}
    odd = {word: usual for word, usual in spellings.items() if word != usual}
    if not odd:
        return text, ()
    said = f"In column {quoted(name)}, values that differ only in case or spacing are read as one"
    example = " and ".join(map(quoted, next(iter(odd.items()))))
    return text.replace(odd), (Finding("spelling", f"{said}, like {example}.", name, f"{said}."),)


def respellings(values: Iterable[str], known: Sequence[str]) -> dict[str, str]:
    """The known category that each value stands for, if any: "yes" is "Yes", "2.0" is "2", and "1" is "True"."""
    codes = [word for word in known if _is_code(word)]
    case_matters = len({code.casefold() for code in codes}) < len(codes)

    def key(word: str) -> object:
        if case_matters and _is_code(word) and word.isalpha():
            return word
        return label_key(TRUTHS.get(word.lower(), word))

    by_key = {key(word): word for word in reversed(known)}
    return {value: by_key[key(value)] for value in values if key(value) in by_key}


def _is_code(word: str) -> bool:
    """Codes of one or two letters often differ in case on purpose."""
    return len(word) <= 2 and word.casefold() not in _SHORT_WORDS
