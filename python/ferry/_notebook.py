"""States as HTML. Every text comes from the rules, and is escaped."""

from __future__ import annotations

from html import escape

from ferry.results import in_rows

CELL = "border:1px solid #8888;min-width:1.8em;height:1.8em;padding:0 .3em;text-align:center;white-space:pre"
NAME = "padding:0 .3em;text-align:center;font-weight:normal;opacity:.6"


def cell(text: str | None) -> str:
    return f'<td style="{CELL}">{escape(text or "")}</td>'


def name(text: str) -> str:
    return f'<th style="{NAME}">{escape(text)}</th>'


def state_html(columns: int, cells: list[str | None], row_names: list[str], column_names: list[str],
               other_facts: list[str]) -> str:
    rows = ["".join(map(cell, row)) for row in in_rows(cells, columns)] if cells else []
    if row_names:
        rows = [name(row_name) + row for row_name, row in zip(row_names, rows)]
    if column_names:
        rows.insert(0, "".join(map(name, ["", *column_names] if row_names else column_names)))
    board = "".join(f'<tr style="background:none">{row}</tr>' for row in rows)
    table = f'<table style="border-collapse:collapse;font-family:monospace">{board}</table>' if rows else ""
    facts = "\n".join(other_facts)
    return f"<div>{table}<pre>{escape(facts)}</pre></div>" if facts else f"<div>{table}</div>"
