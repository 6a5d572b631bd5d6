"""Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5, perhaps with a unit."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from imbalance_explorer.data.reading.cells import is_like

POINT, COMMA = "point", "comma"

_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
_PATTERNS = {
    notation: rf"[+-]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{2}})*(?:{group}[0-9]{{3}})+)"
    rf"(?:{mark}[0-9]*)?|{mark}[0-9]+){_EXPONENT}"
    for notation, mark, group in ((POINT, r"\.", "[, '’]"), (COMMA, ",", "[ '’]"))
}
# Points never group in twos, or the date 1.12.202 and many codes would be numbers.
_PATTERNS[COMMA] += r"|[+-]?[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]*)?" + _EXPONENT
_CURRENCY = "[$€£¥₽₹]"
_UNIT = rf"{_CURRENCY}|%| ?[A-Za-zА-Яа-яµμ°][A-Za-zА-Яа-я/²³]{{0,9}}\.?"
# Letters that touch their digits are more often part of a code, as in 860xx or 12B, so they must be one of these.
_SHORT_UNITS = (
    r"[kcmµμn]?[mgsl]|[mdc]L|L|k|t|h|d|w|y|x|K|M|bn|mn|mln|mo|mos|yrs?|hrs?|wks?|min|sec|lbs?|kgs|oz|ft|in|mi|ha|cc|hp"
    r"|mph|kph|mpg|rpm|bpm|ppm|psi|bar|bps?|pts?|pcs|px|deg|cal|dB|k?Wh?|[km]?V|[kMG]?Hz|[kKMGT][Bb]|KG|KM|CM|MM"
    r"|USD|EUR|GBP|CHF|JPY|RUB|PLN|INR|CNY|CAD|AUD|kr|[а-я]+"
)
_WORD_UNITS = r".*[/²³°%$€£¥₽₹].*|[A-Za-z][a-z]{3,}"
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，＋－％", "0123456789.,+-%")
_EITHER_WAY = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"

LOOKS_NUMERIC = rf"[-+−(]?{_CURRENCY}? ?[-+−]?[.,]?\d[\d.,'’\s]*{_EXPONENT}\)? ?(?:{_UNIT})?|[+-]?(?i:inf|infinity)"


def plain_numbers(text: pd.Series) -> pd.Series | None:
    """Convert a column in which every cell is a number as programs write them. This is the fast path."""
    cells = pa.array(text)
    try:
        cells[:100].cast(pa.float64())  # a cast that fails still goes through every cell
        values = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    if (np.abs(values) >= 2**53).any() and is_like(text, "-?[0-9]{1,18}").all():
        values = cells.cast(pa.int64()).to_numpy(zero_copy_only=False)  # floats would merge long identifiers
    return pd.Series(values, index=text.index, copy=False)


def plain_notation(text: pd.Series) -> tuple[str | None, pd.Series]:
    """Say whether plain numbers prove a decimal point. If not, give those whose point may mark thousands."""
    for part in (text.iloc[:200], text):
        pointed = part[part.str.contains(".", regex=False, na=False)]
        if not is_like(pointed, _EITHER_WAY).all():
            return POINT, pointed.iloc[:0]
    return None, pointed


def strip_unit(text: pd.Series) -> tuple[pd.Series, str]:
    """Remove the commonest unit or currency sign. Cells in any other unit then fail to be numbers.

    A percentage becomes the fraction that a spreadsheet holds for it.
    """
    if text.str.contains("[％-９]", na=False).any():
        text = text.str.translate(_FULL_WIDTH)
    text = text.str.replace("−", "-").str.replace("[\xa0\u202f\u2009]", " ", regex=True)
    text = text.str.replace(r"^\((.*[0-9].*)\)$", r"-\1", regex=True)  # accountants' negatives
    before, after = rf"^([+-]?)({_CURRENCY}) ?([-0-9.,' ]+)$", rf"^([-+0-9.,' ]*[0-9]) ?({_UNIT})$"
    for pattern, number in ((before, r"\1\3"), (after, r"\1")):
        marked = text[is_like(text, pattern)]
        if len(marked) > (0 if pattern is before else text.count() / 2):
            units = marked.str.replace(pattern, r"\2", regex=True).str.strip()
            unit = units.mode().iloc[0]
            marked = marked[units == unit]
            if not _is_unit(unit, marked):
                break
            bare = marked.str.replace(pattern, number, regex=True) + ("e-2" if unit == "%" else "")
            # Beside "10k" or "5%", a bare number is on another scale.
            others = text if pattern is before else text.where(text == "0")
            return bare.reindex(text.index).fillna(others), unit
    return text, ""


def _is_unit(letters: str, cells: pd.Series) -> bool:
    if re.fullmatch("[xX]{2,}", letters):  # digits that were masked
        return False
    is_apart = cells.str.endswith(f" {letters}").any()
    return bool(is_apart or re.fullmatch(f"{_SHORT_UNITS}|{_WORD_UNITS}", letters.removesuffix(".")))


def readings(text: pd.Series) -> dict[str, pd.Series]:
    """Read the cells in each notation, with NaN where they do not fit it."""
    infinite = is_like(text, "[+-]?(?i:inf|infinity|∞)")
    found = {}
    for notation, groups in ((POINT, "[, '’]"), (COMMA, "[. '’]")):
        fitting = text.where(is_like(text, _PATTERNS[notation]))
        plain = fitting.str.replace(groups, "", regex=True).str.replace(",", ".")
        values = pa.array(plain).cast(pa.float64()).to_numpy(zero_copy_only=False)
        found[notation] = pd.Series(values, index=text.index).mask(infinite, np.inf)
    return found
