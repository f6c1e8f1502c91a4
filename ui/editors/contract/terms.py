"""The table of the terms that a client's or the suppliers' orders are judged by."""

from typing import Any

import pandas as pd
import streamlit as st

from analysis import directions, segments
from ui.core.view import View
from ui.editors import list_editor
from workspace.directions import Direction
from workspace.service_settings import Terms
from workspace.settings import Settings

BASES = {"ship": "Shipping", "delivery": "Delivery"}
PROMISES = {"latest": "The latest", "first": "The first"}
# An entry that names more of these comes first.
CONDITIONS = ("client_id", "supplier_id", "order_type", "service_level")
TYPES = {
    **dict.fromkeys([*CONDITIONS, "on_time_basis", "promise"], "string"),
    **dict.fromkeys(["grace_days", "early_days"], "Int64"),
    **dict.fromkeys(["short_pct", "fine_pct", "fine_per_order"], "Float64"),
}


def usual_basis(saved: Settings) -> str:
    return st.radio(
        "Unless its terms say otherwise, an order with both promises is judged on",
        BASES,
        list(BASES).index(saved.on_time_basis),
        BASES.__getitem__,
        horizontal=True,
    )


def of_client(view: View, client: str | None, saved: list[Terms]) -> list[dict[Any, Any]] | None:
    """Draws a client's terms. One without its own starts from those for all clients."""
    own = [each for each in saved if each.client_id == client]
    usual = [each for each in saved if each.client_id is None] or [Terms()]
    entries = _as_table(own or usual).drop(columns=["client_id", "supplier_id"])
    columns = _columns() | {
        name: list_editor.among_values(view, title, name, entries[name].dropna())
        for name, title in [("order_type", "Order type"), ("service_level", "Service")]
    }
    edited = list_editor.changed(entries, columns, f"terms_{client}", CONDITIONS)
    st.caption(
        "They hold for past orders too. Add a row for an order type or a service with other terms."
    )
    return edited


def of_suppliers(view: View, saved: list[Terms]) -> list[dict[Any, Any]] | None:
    st.caption(
        "Inbound orders are judged on the day on which they are received. A row without a "
        "supplier is for all the others. Click the empty row to add one."
    )
    entries = _as_table(saved).drop(columns="on_time_basis")
    inbound = view.context.facing(Direction.INBOUND)
    choices = {
        "client_id": ("Client", directions.clients(view.context)),
        "supplier_id": ("Supplier", segments.values(inbound, "supplier_id")),
        "order_type": ("Order type", segments.values(inbound, "order_type")),
    }
    columns = _columns() | dict.fromkeys(["service_level", "fine_pct", "fine_per_order"])
    columns |= {
        name: list_editor.among_known(title, known, entries[name].dropna())
        for name, (title, known) in choices.items()
    }
    edited = list_editor.changed(entries, columns, "terms_of_suppliers", CONDITIONS)
    return edited and [{"direction": Direction.INBOUND.value} | entry for entry in edited]


def _as_table(entries: list[Terms]) -> pd.DataFrame:
    return pd.DataFrame([each.model_dump() for each in entries], columns=list(TYPES)).astype(TYPES)


def _columns() -> dict[str, Any]:
    number = list_editor.number
    return {
        "on_time_basis": list_editor.among("Judged on", BASES),
        "promise": list_editor.among("Promise", PROMISES, help="Which counts if a promise moves."),
        "grace_days": number("Grace, days", help="Calendar days after the promise."),
        "early_days": number(
            "Early, days", help="Any earlier is a miss. Leave it empty if early is on time."
        ),
        "short_pct": number(
            "Short, %", help="A line that is short by no more than this is in full."
        ),
        "fine_pct": number("Fine, %", help="Of the value that was late or short."),
        "fine_per_order": number(
            "Fine per order", help="For each order that missed, in the order's currency."
        ),
    }
