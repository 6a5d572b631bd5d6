"""A column's name as words, for guesses that take it as a hint."""

import re

_PERSON = (
    "cust(omer)?|client|patient|pat|subj(ect)?|participant|respondent|person|user|member|employee|emp|student|pupil"
    "|account|acct|policy|household|family|borrower|applicant|subscriber|visitor|guest|player|driver|donor|card"
    "|cardholder|device|machine|serial|loan|contract|case|kunden?|patienten|cliente|paciente|paziente|klienta?|klant"
    "|pacjenta?|usuario|клиента?|пациента?"
)
_NUMBERING = "id|uuid|guid|no|nr|nbr|num|number|nummer|numero|key|code|ref|hash|name|#|№|номер|код"
_PERSON_NAME = re.compile(f"({_PERSON})({_NUMBERING})?|(id|uuid|номер|код)({_PERSON})|id|pid|uid|mrn|ssn|vin|email")
# These come again in new rows, so a model should learn them.
_FEATURE_WORDS = (
    "zip.*|post(al)?(code)?|plz|state.*|city|town|county|country|region|district|province|area|dest(ination)?|origin"
    "|airport|station|route|store|shop|branch|product|category|type|class|model|brand|(sub)?grade|rating|score|level"
    "|amount|amnt|amt|price|cost|income|salary|balance|limit|total|age|years?|months?|days?|count"
)


def words_of(name: str) -> list[str]:
    """Such as ["customer", "id"] for "CustomerID", "customer_id" and "Customer ID"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return re.findall(r"[^\W\d_]+|[#№]", spaced.casefold())


def mentions(name: str, pattern: str) -> bool:
    """Whether one of the name's words matches the pattern in full."""
    return any(re.fullmatch(pattern, word) for word in words_of(name))


def identifier_hint(name: str) -> int:
    """2 for a person's identifier, 1 for some other, -1 for a place, kind or amount, and otherwise 0."""
    words = words_of(name)
    numbered = len(words) > 1 and re.fullmatch(_NUMBERING, words[-1])
    if _PERSON_NAME.fullmatch("".join(words)) or (numbered and re.fullmatch(_PERSON, words[-2])):
        return 2
    if mentions(name, _FEATURE_WORDS):
        return -1
    return int(bool(re.fullmatch(_NUMBERING, "".join(words))) or mentions(name, "id|uuid|guid|.{3,}[^aceiopuv]id"))
