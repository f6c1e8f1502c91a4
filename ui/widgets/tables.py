"""A report's table. The screen shows its top, and sorting, search and export take every row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import streamlit as st

from analysis import list_queries, vocabulary
from analysis.list_queries import Sort
from analysis.query_context import Row
from analysis.sheets import Sheet
from ui.core import url_state
from ui.core.url_state import Changes
from ui.core.view import View
from ui.widgets import downloads, grids
from warehouse import reports
from warehouse.metrics.dimensions import UNKNOWN
from workspace.plurals import counted

SHOWN_ROWS = 500


@dataclass(frozen=True)
class Tick:
    """What ticking a row does."""

    hint: str
    changes: Callable[[Row], Changes]


def picks(hint: str, *columns: str) -> Tick:
    """Makes a tick that puts the row's values in these columns into the URL."""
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
    draw: Callable[[grids.Table, list[Row], grids.Sorting | None], None] | None = None,
    details: Sequence[str] = (),
) -> None:
    """Draws a sheet as a table, with its search and its export.

    `draw` takes over the table itself, between the search and the export. `details` say how its
    figures are calculated.
    """
    result = view.context.fetch(sheet.query, SHOWN_ROWS)
    report, gateway = reports.get(sheet.query.report), view.context.gateway
    amounts = gateway.amounts if report.shows_amounts else []
    own = [column.name for each in amounts for column in each.amount_columns]
    own += [each.name for each in gateway.kept] if report.shows_kept else []
    own = [name for name in own if name in result.types and sheet.has_other_columns]
    sheet = replace(sheet, shown=list(dict.fromkeys([*sheet.shown, *own])))
    sheet = replace(sheet, shown=vocabulary.of(view.context).columns(sheet.shown, result.types))
    known = sheet.query.columns(view.context.gateway)
    columns = [known[each] for each in sheet.shown]
    is_searchable = len(result.values) > grids.VISIBLE_ROWS or url_state.get(
        url_state.SEARCH + name
    )
    if is_searchable and (text := search_box(name)):
        found = list_queries.searched(sheet.query, text, columns, result.types)
        sheet = replace(sheet, title=f"{sheet.title}, with “{text}”", query=found)
    if sort := Sort.of(url_state.get(url_state.SORT + name), sheet.shown):
        column, kind = known[sort.column], result.types[sort.column]
        query = list_queries.sorted_by(sheet.query, column, kind, sort.is_descending)
        sheet = replace(sheet, query=query)
    result = view.context.fetch(sheet.query, SHOWN_ROWS)
    # The browser sorts a list that it has whole, which takes no time.
    sorting = _sorting(name, sort) if sort or len(result.values) == SHOWN_ROWS else None
    if not result.values:
        st.caption("There are none.")
        return
    table = (grids.as_frame(result), columns)
    if draw:
        draw(table, result.rows, sorting)
    else:
        ticking = _ticking(tick, result.rows) if tick else None
        key = f"{name}_{hash((sheet.query, *result.values))}_{ticking and ticking.ticked}"
        grids.of_report(*table, grids.Clicks(key, sorting, ticking))
    line = f"{_size(view, sheet, len(result.values))} {tick.hint if tick else ''}"
    downloads.show(view, sheet, name, line.strip(), *details)


def _size(view: View, sheet: Sheet, shown: int) -> str:
    rows = view.context.count(sheet.query) if shown == SHOWN_ROWS else shown
    if rows > shown:
        return f"The first {shown} of {rows:,} rows. Sorting, search and export take them all."
    return f"{counted(rows, 'row')}."


def search_box(name: str, hint: str = "Search the whole list") -> str:
    key = url_state.SEARCH + name
    text = url_state.get(key)
    st.text_input(
        "Search",
        placeholder=hint,
        label_visibility="collapsed",
        icon=":material/search:",
        width=320,
        **url_state.showing(key, text, lambda typed: {key: typed.strip()}),
    )
    return text


def _sorting(name: str, sort: Sort | None) -> grids.Sorting:
    def on_click(column: str) -> None:
        wanted = list_queries.after_click(sort, column)
        url_state.change({url_state.SORT + name: str(wanted) if wanted else None})
        # A table in a fragment would otherwise be drawn again with the rows that it has.
        st.rerun()

    return grids.Sorting(sort, on_click)


def _ticking(tick: Tick, rows: list[Row]) -> grids.Ticking:
    changes = list(map(tick.changes, rows))
    ticked = next((place for place, each in enumerate(changes) if url_state.holds(each)), None)

    def on_tick(place: int | None) -> None:
        url_state.change(dict.fromkeys(changes[0]) if place is None else changes[place])

    return grids.Ticking(ticked, on_tick)
