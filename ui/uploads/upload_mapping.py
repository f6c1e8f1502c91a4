"""Which column of an upload fills which field, and values that hold for the whole file."""

from collections.abc import Collection, Iterable
from datetime import date

import streamlit as st

from analysis import words
from etl.intake import split_times
from etl.preview import Preview
from etl.store.records import ImportConfig
from ui.core.markdown import safe
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import DATASETS, Dataset
from warehouse.catalogue.fields import Field
from workspace.plurals import some

# What a file often does not say about itself, and can be answered once for all its rows.
ASKED_FOR = {
    "snapshot_date": ("On which day was this stock counted?", None),
    "client_id": ("Whose orders are these?", "A client's id, if they are all one client's"),
    "company_id": ("Which system numbered them?", "Only if another system uses the same numbers"),
    "organization_id": ("Whose stock is this?", "A client's id, if you hold stock for several"),
}
# Shown for any file of orders, as little can be worked out if one is overlooked.
MAIN_DATES = ("order_date", "promised_date", "ship_date")
LONGEST_EXAMPLES = 80
SPLIT_TIME_HINT = ". If it is in several columns, choose them in this order: year, month, day, time"


def show(
    key: str, asked: ImportConfig, preview: Preview, unsure: dict[tuple[str, str], str]
) -> None:
    target = DATASETS[str(preview.import_config.dataset)]
    mapping = preview.import_config.mapping
    needed = target.missing(mapping)
    is_of_orders = target.name == "orders"
    shown = {*mapping, *needed, *(MAIN_DATES if is_of_orders else ())}
    used = [name for name in target.fields if name in shown]
    with st.container(gap="xsmall"):
        for name in used:
            _field(key, target, target.fields[name], asked, preview)
            if why := unsure.get((name, mapping[name][0] if name in mapping else "")):
                st.columns([2, 7])[1].markdown(f":orange-badge[Check this] :small[{safe(why)}]")
    if is_of_orders and not any(target.fields[name].kind.is_time for name in mapping):
        st.warning(
            "No column was recognised as a date. If it has any, choose them above: on time needs "
            "a promised date and the date on which it was met."
        )
    if preview.added and preview.added.worked_out:
        labels = ", ".join(target.fields[name].label.lower() for name in preview.added.worked_out)
        st.caption(f"Also worked out: {labels}.")
    _other_columns(key, asked, preview)
    if others := [field for name, field in target.fields.items() if name not in used]:
        with st.expander("Fill another field", key=f"more_{key}"), st.container(gap="xsmall"):
            for field in others:
                _field(key, target, field, asked, preview)
    open_fields = [
        name
        for name in target.fields
        if name not in preview.import_config.mapping
        and (
            (name in ASKED_FOR and name not in target.order_fields)
            or name in asked.constants
            or (name in preview.missing and name not in target.required)
        )
        and (name != "snapshot_date" or (name in target.required and not preview.is_pull))
    ]
    if preview.is_pull and target.dated_by in preview.import_config.constants:
        st.caption("With no column for its date, each pull is the count of its own day.")
    with st.container(horizontal=True):
        for name in open_fields:
            _constant(key, target.fields[name], asked)
    for name in preview.missing:
        title = target.fields[name].label.lower()
        if name in target.required:
            st.warning(
                f"The {preview.noun} needs its {title}. "
                f"{'Give it' if name in open_fields else 'Choose its column'} above."
            )
        else:
            st.warning(f"Last time, the {title} was given by hand. Give it again for this file.")
            st.button(
                f"It has no {title}",
                key=f"none_{key}_{name}",
                on_click=asked.mapping.update,
                args=({name: []},),
            )


def _other_columns(key: str, asked: ImportConfig, preview: Preview) -> None:
    widget, keeping = f"keep_{key}", list(preview.import_config.kept_names)
    mapped = {column for columns in preview.import_config.mapping.values() for column in columns}
    others = [column for column in preview.examples if column not in mapped or column in keeping]

    def on_change() -> None:
        asked.kept = _keeping_only(st.session_state[widget], others)

    if others and preview.import_config.dataset in kept.OWNERS:
        st.session_state[widget] = keeping
        st.multiselect(
            "Also keep these columns, to filter and split by",
            others,
            key=widget,
            on_change=on_change,
            placeholder="None",
            select_all=False,
            help="For categories, such as a route or a vendor. Leave out personal data.",
        )
    if unused := [column for column in others if column not in keeping]:
        st.caption(f"Not stored: {safe(some(unused, 30))}.")


def _keeping_only(chosen: Collection[str], columns: Iterable[str]) -> dict[str, str | None]:
    """A request to keep these of a file's columns, whatever an earlier file kept."""
    return {column: "" if column in chosen else None for column in columns}


def _field(key: str, target: Dataset, field: Field, asked: ImportConfig, preview: Preview) -> None:
    widget = f"map_{key}_{field.name}"

    def on_change() -> None:
        # From the first change on, what is shown is what is meant: nothing else is suggested anew.
        most = split_times.MOST_COLUMNS if field.kind.is_time else 1
        chosen = st.session_state[widget][-most:]
        shown = {
            name: preview.import_config.mapping.get(name, [])
            for name in target.fields
            if name not in preview.missing
        }
        asked.dataset, asked.mapping = target.name, shown | {field.name: chosen}
        asked.constants.pop(field.name, None)
        # As a field it is stored anyway, and would otherwise show twice.
        if (keeping := set(preview.import_config.kept_names)) & set(chosen):
            asked.kept = _keeping_only(keeping - set(chosen), preview.examples)

    columns = st.session_state[widget] = preview.import_config.mapping.get(field.name, [])
    name, choice, examples = st.columns([2, 3, 4], vertical_alignment="center")
    title = f"{field.label} (required)" if field.name in target.required else field.label
    name.markdown(title, help=safe(field.meaning + (SPLIT_TIME_HINT if field.kind.is_time else "")))
    choice.multiselect(
        field.label,
        preview.examples,
        key=widget,
        on_change=on_change,
        placeholder="No column",
        label_visibility="collapsed",
        select_all=False,
    )
    most = 1 if columns[1:] else None
    sample = " · ".join(text for column in columns for text in preview.examples[column][:most])
    examples.caption(safe(words.cut(sample, LONGEST_EXAMPLES)))


def _constant(key: str, field: Field, asked: ImportConfig) -> None:
    widget = f"set_{key}_{field.name}"

    def on_change() -> None:
        asked.constants.pop(field.name, None)
        if answer := str(st.session_state[widget] or "").strip():
            asked.constants[field.name] = answer

    question, hint = ASKED_FOR.get(field.name, (f"{field.label}, for every row", None))
    given = asked.constants.get(field.name, "")
    if field.kind.is_time:
        st.session_state[widget] = date.fromisoformat(given) if given else None
        st.date_input(
            question, None, date(1990, 1, 1), key=widget, on_change=on_change, format="YYYY-MM-DD"
        )
    else:
        st.session_state[widget] = given
        st.text_input(question, key=widget, on_change=on_change, placeholder=hint)
