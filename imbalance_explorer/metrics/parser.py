"""Arithmetic as people type it: parsed against a whitelist into postfix steps, and never executed as Python."""

import ast
import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NoReturn

from imbalance_explorer.errors import InputError

MAX_LENGTH = 300
Step = tuple[str, float]  # an operation, and its number if it has one
_FUNCTIONS = {"sqrt": 1, "log": 1, "exp": 1, "abs": 1, "min": 2, "max": 2}
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}


class FormulaError(InputError):
    """A formula that cannot be used. Where one place is at fault, the message points at it."""


class Parser(ABC):
    """A subclass says what names stand for. `code` is `text` with any name that Python could not read masked."""

    example: str

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise FormulaError(f"A formula may have {MAX_LENGTH} characters; this one has {len(text):,}.")
        self.text = self.code = " ".join(text.split())

    @abstractmethod
    def name(self, start: int, stop: int) -> Iterator[Step]:
        """The steps for the name at this place in the text."""

    def steps(self) -> Iterator[Step]:
        if not self.text:
            raise FormulaError(f"The formula is empty. Try {self.example}.")
        # People write powers with ^, whose precedence in Python is not a power's.
        for place in reversed([i for i, letter in enumerate(self.code) if letter == "^"]):
            self.text, self.code = (f"{text[:place]}**{text[place + 1 :]}" for text in (self.text, self.code))
        self.code = self.code.translate(str.maketrans("×·−÷", "**-/"))
        if stray := re.search(r"[^A-Za-z0-9_.,()*/+\- ]", self.code):
            self.fail(f"The character {stray.group()!r} has no meaning in a formula.", *stray.span())
        try:
            with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
                tree = ast.parse(self.code, mode="eval")
        except SyntaxError as error:
            place = error.offset - 1 if error.offset else len(self.text)
            problem = "A bracket has no partner." if "'" in error.msg and re.search(r"'[()]'", error.msg) else ""
            self.fail(problem or "An operator or a value is missing here.", place, place + 1)
        return self._postfix(tree.body)

    def _postfix(self, node: ast.expr) -> Iterator[Step]:
        span = node.col_offset, node.end_col_offset or 0
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                yield "number", float(number)
            case ast.Name():
                yield from self.name(*span)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                yield "number", 0
                yield from self._postfix(node.operand)
                yield "-" if isinstance(node.op, ast.USub) else "+", 0
            case ast.BinOp() if type(node.op) in _OPERATORS:
                yield from self._postfix(node.left)
                yield from self._postfix(node.right)
                yield _OPERATORS[type(node.op)], 0
            case ast.Call(func=ast.Name(id=name), keywords=[]) if name.lower() in _FUNCTIONS:
                if len(node.args) != (wanted := _FUNCTIONS[name.lower()]):
                    self.fail(f"{name} takes {('one value', 'two values')[wanted - 1]}.", *span)
                for argument in node.args:
                    yield from self._postfix(argument)
                yield name.lower(), 0
            case ast.Call():
                self.fail(f"Unknown function, or a missing *. The functions are {', '.join(_FUNCTIONS)}.", *span)
            case ast.Tuple():
                self.fail("A comma belongs only inside min or max. Write decimals with a point.", *span)
            case _:
                self.fail("A formula holds only numbers, names, + - * / ** and functions.", *span)

    def fail(self, problem: str, start: int, stop: int) -> NoReturn:
        raise FormulaError(f"{problem}\n{self.text}\n{' ' * start}{'^' * max(stop - start, 1)}") from None
