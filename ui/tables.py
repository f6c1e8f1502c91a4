"""A report's table. The screen shows its top, and the search and the export have every row."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import streamlit as st

from analysis.figures import Row
from analysis.sheets import Sheet
from ui import address, downloads, grids
from ui.address import Changes
from ui.view import View
from warehouse import reports
from warehouse.catalogue.dimensions import UNKNOWN
from workspace.plurals import counted

SHOWN_ROWS = 500


@dataclass(frozen=True)
class Tick:
    """What ticking a row does."""

    hint: str
    changes: Callable[[Row], Changes]


def picks(hint: str, *columns: str) -> Tick:
    """The address then holds the row's values in these columns."""
    return Tick(hint, lambda row: {"pick": [str(row.get(name, UNKNOWN)) for name in columns]})


OPENS_ORDER = Tick(
    "Tick a row to open its order.",
    lambda row: {"order": row["order_id"], "company": row["company_id"]},
)


def show(
    view: View,
    sheet: Sheet,
    name: str,
    tick: Tick | None = None,
    draw: Callable[[grids.Table, list[Row]], None] | None = None,
) -> None:
    """`draw` takes over the table itself, between the search and the export."""
    result = view.figures.fetch(sheet.query, SHOWN_ROWS)
    if reports.get(sheet.query.report).shows_kept:
        own = [each.name for each in view.figures.gateway.kept if each.name in result.types]
        sheet = replace(sheet, shown=list(dict.fromkeys([*sheet.shown, *own])))
    if len(result.values) > grids.VISIBLE_ROWS or address.get(address.SEARCH + name):
        sheet = _searched(sheet, name)
        result = view.figures.fetch(sheet.query, SHOWN_ROWS)
    shown = len(result.values)
    if not shown:
        st.caption("There are none.")
        return
    known = sheet.query.columns(view.figures.gateway)
    table = (grids.as_frame(result), [known[each] for each in sheet.shown])
    if draw:
        draw(table, result.rows)
    else:
        key = f"{name}_{hash((sheet.query, *result.values))}"
        grids.of_report(*table, _ticking(tick, result.rows, key) if tick else None)
    rows = view.figures.count(sheet.query) if shown == SHOWN_ROWS else shown
    note = f"{counted(rows, 'row')}."
    if rows > shown:
        note = f"The first {shown} of {rows:,} rows. The search and the export have them all."
    downloads.show(view, sheet, name, note, tick.hint if tick else "")


def _searched(sheet: Sheet, name: str) -> Sheet:
    key = address.SEARCH + name
    text = address.get(key)
    st.text_input(
        "Search",
        placeholder="Search the whole list",
        label_visibility="collapsed",
        icon=":material/search:",
        width=320,
        **address.showing(key, text, lambda typed: {key: typed.strip()}),
    )
    if not text:
        return sheet
    return Sheet(
        f"{sheet.title}, with “{text}”", sheet.query.containing(text, sheet.shown), sheet.shown
    )


def _ticking(tick: Tick, rows: list[Row], name: str) -> grids.Ticking:
    changes = list(map(tick.changes, rows))
    ticked = next((place for place, each in enumerate(changes) if address.holds(each)), None)

    def on_tick(place: int | None) -> None:
        address.change(dict.fromkeys(changes[0]) if place is None else changes[place])

    # Only a table with a new key takes its tick from the address.
    return grids.Ticking(f"{name}_{ticked}", ticked, on_tick)
