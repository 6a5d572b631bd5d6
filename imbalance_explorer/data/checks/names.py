"""A column's name as words, for guesses that take it as a hint."""

import re


def words_of(name: str) -> list[str]:
    """Such as ["customer", "id"] for "CustomerID", "customer_id" and "Customer ID"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return re.findall(r"[^\W\d_]+|[#№]", spaced.casefold())


def mentions(name: str, pattern: str) -> bool:
    """Whether one of the name's words matches the pattern in full."""
    return any(re.fullmatch(pattern, word) for word in words_of(name))
