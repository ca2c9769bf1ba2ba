"""Lays a document out as JSON that people can read and edit."""

import json

LINE_WIDTH = 100


def format_json(value: object, indent: str = "  ") -> str:
    """Return JSON in which any list or object that fits on a line stays on one."""
    return _format(value, indent, "", 0) + "\n"


def _format(value: object, indent: str, margin: str, taken: int) -> str:
    flat = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list) or len(margin) + taken + len(flat) < LINE_WIDTH:
        return flat
    inner = margin + indent
    if isinstance(value, dict):
        keys = [f"{json.dumps(key, ensure_ascii=False)}: " for key in value]
        items, brackets = zip(keys, value.values(), strict=True), "{}"
    else:
        items, brackets = zip([""] * len(value), value, strict=True), "[]"
    lines = ",\n".join(inner + key + _format(item, indent, inner, len(key)) for key, item in items)
    return f"{brackets[0]}\n{lines}\n{margin}{brackets[1]}"
