"""A dataset in words and as JSON, in enough detail for a misread to show."""

import pandas as pd

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.table import Kind
from imbalance_explorer.errors import DataError, listed, quoted
from imbalance_explorer.validation.partition import Partition


def as_json(data: Dataset) -> dict[str, object]:
    return {
        "name": data.name,
        "encoding": data.table.encoding,
        "rows": len(data.y),
        "features": data.X.shape[1],
        "positives": int(data.y.sum()),
        "target": data.target,
        "target_guessed": data.target_guessed,
        "positive": list(data.positive),
        "labels": data.labels,
        "groups": data.group_column,
        "groups_guessed": "groups" in data.guessed,
        "time": data.time_column,
        "time_guessed": "time" in data.guessed,
        "leaks": data.leaks,
        "validation": _validation(data),
        "left_out": data.left_out,
        "columns": [_column(column, data.table.forms[name].kind) for name, column in data.X.items()],
        "findings": [{"kind": f.kind, "column": f.column, "message": f.message} for f in data.findings],
    }


def as_text(data: Dataset) -> str:
    facts = data.summary() | ({"Encoding": data.table.encoding} if data.table.encoding else {})
    lines = [
        data.name,
        *(f"  {caption:<9} {fact}" for caption, fact in facts.items()),
        "",
        _validation(data),
        "",
        "Columns",
    ]
    width = max(len(quoted(name)) for name in data.X)
    for name, column in data.X.items():
        kind = data.table.forms[name].kind
        if kind == "text":
            examples = listed([quoted(value) for value in column.value_counts().index[:3]])
            values = f"{column.nunique():,} values, such as {examples}"
        else:
            values = "{min} to {max}".format(**_span(column, kind)) if column.count() else "empty"
        missing = f"; {gaps:,} missing" if (gaps := column.isna().sum()) else ""
        lines.append(f"  {quoted(name):<{width}}  {kind:<6}  {values}{missing}")
    lines += ["", "Findings", *(f"  {finding}" for finding in data.findings or ["None."])]
    return "\n".join(lines)


def _validation(data: Dataset) -> str:
    """How a model of this data is tested, or why none can be."""
    try:
        return Partition.of(data, 3, 0.25, 0).how()
    except DataError as error:
        return str(error)


def _column(column: pd.Series, kind: Kind) -> dict[str, object]:
    facts = {"name": column.name, "type": kind, "missing": int(column.isna().sum()), "distinct": column.nunique()}
    if kind == "text":
        return facts | {"commonest": column.value_counts().head(5).to_dict()}
    return facts | _span(column, kind) if column.count() else facts


def _span(column: pd.Series, kind: Kind) -> dict[str, str | float]:
    if kind == "date":
        return {key: column.agg(key).floor("s").isoformat() for key in ("min", "mean", "max")}
    if kind == "time":
        seconds = {key: round(3600 * column.agg(key)) for key in ("min", "mean", "max")}
        return {key: f"{s // 3600:02}:{s // 60 % 60:02}:{s % 60:02}" for key, s in seconds.items()}
    mean = (column / column.count()).sum()  # a plain sum can overflow, and JSON has no infinity
    return {"min": column.min().item(), "mean": float(f"{mean:.10g}"), "max": column.max().item()}
