"""The fields for the time zone, the usual targets and the inbox."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ui.core.view import View
from ui.widgets import choices, sign_in_forms
from workspace.errors import Refused
from workspace.settings import Settings

TARGETS = {
    "otif_target_pct": "OTIF target, %",
    "on_time_target_pct": "On-time target, %",
    "in_full_target_pct": "In-full target, %",
}
NAMES = {"time_zone", *TARGETS}


def show(saved: Settings) -> dict[str, object]:
    changes: dict[str, object] = {"time_zone": sign_in_forms.zone_picker(saved.time_zone)}
    for place, name in zip(st.columns(len(TARGETS)), TARGETS, strict=True):
        changes[name] = _target(place, name, getattr(saved, name))
    return changes


def _target(place: DeltaGenerator, name: str, saved: float | None) -> float | None:
    is_otif = name == "otif_target_pct"
    key = choices.key_of_optional(name, None if saved is None else float(saved))
    return place.number_input(
        TARGETS[name],
        0.0,
        100.0,
        None,
        0.5,
        key=key,
        placeholder="95" if is_otif else "As OTIF",
        help="For clients without one in their contract." if is_otif else None,
    )


def inbox(saved: Settings) -> str | None:
    folder = st.text_input(
        "Inbox folder",
        saved.inbox_dir or "",
        help="A folder on the machine that runs Orderlens. Each refresh adds its new files.",
    )
    # Windows puts a copied path in quotes.
    return folder.strip().strip("\"'") or None


def check_inbox(view: View, saved: Settings, typed: object) -> None:
    if typed and typed != saved.inbox_dir:
        folder = saved.model_copy(update={"inbox_dir": typed}).inbox(view.user.workspace)
        if not (folder and folder.is_dir()):
            raise Refused(f"There is no folder {folder} on the machine that runs Orderlens.")
