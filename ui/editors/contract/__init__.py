"""One screen for a client's whole contract: its terms and fines, its SLAs and its targets."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from analysis import directions
from etl import sample
from ui.core import url_state
from ui.core.view import View
from ui.editors.contract import slas, targets, terms
from ui.widgets import choices
from warehouse.metrics.dimensions import UNKNOWN
from workspace.directions import Direction
from workspace.service_settings import Sla, Target, Terms
from workspace.settings import Settings

NAMES = {"on_time_basis", "terms", "sla", "target"}
# No client has either as its id.
ALL_CLIENTS, SUPPLIERS = UNKNOWN, " suppliers"
Entry = dict[str, Any]


def choose(view: View, saved: Settings) -> str:
    """Draws the choice of whose contract to edit, and returns the client's id."""
    outbound = saved.facing(Direction.OUTBOUND)
    entries: list[Terms | Sla | Target] = [*outbound.terms, *saved.sla, *saved.target]
    known = {each.client_id: each.client_id for each in entries if each.client_id}
    known |= directions.clients(view.context)
    known.pop(UNKNOWN, None)
    titles = {ALL_CLIENTS: "All clients" if known else "All orders"}
    titles |= dict(sorted(known.items(), key=lambda client: client[1].casefold()))
    if Direction.INBOUND in directions.seen(view.context) or outbound.terms != saved.terms:
        titles[SUPPLIERS] = "Suppliers (inbound orders)"
    if len(titles) == 1:
        return ALL_CLIENTS
    return choices.from_list(url_state.REVIEW_FOR, "For", list(titles), titles.__getitem__)


def show(whose: str, view: View, saved: Settings) -> dict[str, object]:
    """Draws the fields, and returns the settings that were edited."""
    shown = saved
    if view.context.gateway.build.is_sample:
        shown = sample.with_its_settings(saved)
        st.caption("The sample has contracts of its own, until you save one here.")
    if whose == SUPPLIERS:
        edited = terms.of_suppliers(view, saved.facing(Direction.INBOUND).terms)
        outbound = _as_entries(saved.facing(Direction.OUTBOUND).terms)
        return {} if edited is None else {"terms": [*outbound, *edited] or None}
    client = None if whose == ALL_CLIENTS else whose
    changes: dict[str, object] = {}
    st.markdown("**Terms and fines**")
    if client is None:
        changes["on_time_basis"] = terms.usual_basis(saved)
    edits = {"terms": terms.of_client(view, client, shown.facing(Direction.OUTBOUND).terms)}
    st.markdown("**SLAs, for orders without a promised date**")
    if client and any(each.client_id is None for each in saved.sla):
        st.caption("Where no row here fits an order, it follows the SLAs of All clients.")
    edits["sla"] = slas.show(view, client, [each for each in saved.sla if each.client_id == client])
    st.markdown("**Targets and credits**")
    edits["target"] = targets.show(view, client, [e for e in shown.target if e.client_id == client])
    return changes | {
        name: _with_those_of(client, edited, getattr(saved, name)) or None
        for name, edited in edits.items()
        if edited is not None
    }


def _with_those_of(
    client: str | None, edited: list[Entry], saved: Sequence[Terms | Sla | Target]
) -> list[Entry]:
    """Replaces one client's entries. They come before those for all, which would hide them."""
    others = [
        entry
        for entry in _as_entries(saved)
        if entry.get("client_id") != client or "direction" in entry
    ]
    if client is None:
        return [*others, *edited]
    return [*({"client_id": client} | entry for entry in edited), *others]


def _as_entries(sections: Sequence[Terms | Sla | Target]) -> list[Entry]:
    return [each.model_dump(exclude_defaults=True) for each in sections]
