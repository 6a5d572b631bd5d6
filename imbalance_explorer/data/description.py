"""A dataset in words and as JSON, in enough detail for a misread to show."""

from typing import Any

import pandas as pd

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.errors import listed, quoted


def as_json(data: Dataset) -> dict[str, Any]:
    return {
        "name": data.name,
        "rows": len(data.y),
        "features": data.X.shape[1],
        "positives": int(data.y.sum()),
        "target": data.target,
        "target_guessed": data.target_guessed,
        "positive": list(data.positive),
        "labels": data.labels,
        "groups": data.group_column,
        "left_out": data.left_out,
        "columns": [_column(data.X[name], data.table.forms[name].kind) for name in data.X],
        "findings": [{"kind": f.kind, "column": f.column, "message": f.message} for f in data.findings],
    }


def _column(column: pd.Series, kind: str) -> dict[str, Any]:
    facts = {"name": column.name, "type": kind, "missing": int(column.isna().sum()), "distinct": column.nunique()}
    if kind == "text":
        return facts | {"commonest": column.value_counts().head(5).to_dict()}
    if not column.count():
        return facts
    if kind == "date":
        return facts | {key: column.agg(key).round("s").isoformat() for key in ("min", "mean", "max")}
    mean = (column / column.count()).sum()  # a plain sum can overflow, and JSON has no infinity
    return facts | {"min": column.min().item(), "mean": float(f"{mean:.10g}"), "max": column.max().item()}


def as_text(data: Dataset) -> str:
    lines = [data.name, *(f"  {caption:<9} {fact}" for caption, fact in data.summary().items()), "", "Columns"]
    columns = as_json(data)["columns"]
    width = max(len(quoted(column["name"])) for column in columns)
    for column in columns:
        if column["type"] == "text":
            values = f"{column['distinct']:,} values, such as {listed(list(map(quoted, column['commonest']))[:3])}"
        else:
            values = f"{column['min']} to {column['max']}" if "min" in column else "empty"
        missing = f"; {column['missing']:,} missing" if column["missing"] else ""
        lines.append(f"  {quoted(column['name']):<{width}}  {column['type']:<6}  {values}{missing}")
    lines += ["", "Findings", *(f"  {finding}" for finding in data.findings or ["None."])]
    return "\n".join(lines)
