"""What an upload's words mean: its statuses, and words that stand for a flag or a number."""

from collections.abc import Callable

import streamlit as st

from analysis import dry_run_facts, words
from etl.dry_runs import StatusWord
from etl.intake.words import combined
from etl.preview import Preview
from etl.store.records import ImportConfig
from etl.store.status_words import MEANING_COLUMNS, NO_MEANING
from ui.core.markdown import safe
from warehouse.catalogue.fields import FIELDS, Kind
from workspace.plurals import counted

FLAGS = {"yes": "Yes", "no": "No", "": "Not known"}
# These say something only as an order's current status.
NOT_FOR_STATES = ("open", "under_way", "abandoned")
LONGEST_WORD, WIDTH = 40, 210


def statuses(key: str, asked: ImportConfig, found: dict[str, list[StatusWord]]) -> None:
    if listed := found.get("order_status"):
        st.markdown("**What the statuses mean**")
        if unknown := [each for each in listed if each.meaning is None]:
            named = words.cut(", ".join(each.word for each in unknown), 200)
            st.caption(f":orange[Not known, so choose a meaning if there is one:] {safe(named)}")
        _meanings(key, asked, "order_status", listed, "order")
    if listed := found.get("state"):
        staged = sum(each.meaning not in (None, NO_MEANING, *NOT_FOR_STATES) for each in listed)
        title = f"What the states mean ({staged:,} of {len(listed):,} are a stage)"
        with st.expander(title, key=f"states_{key}"):
            _meanings(key, asked, "state", listed, "event")


def _meanings(
    key: str, asked: ImportConfig, field: str, listed: list[StatusWord], noun: str
) -> None:
    options = [
        each for each in dry_run_facts.MEANINGS if field != "state" or each not in NOT_FOR_STATES
    ]
    with st.container(horizontal=True):
        for each in listed:
            widget = f"word_{key}_{field}_{each.word.lower()}"
            st.session_state[widget] = each.meaning if each.meaning in options else None
            st.selectbox(
                f"{safe(words.cut(each.word, LONGEST_WORD))} ({counted(each.rows, noun)})",
                options,
                index=None,
                format_func=dry_run_facts.MEANINGS.__getitem__,
                placeholder="Not known" if field == "order_status" else "No stage",
                key=widget,
                on_change=_setter(asked, field, each.word, widget, NO_MEANING),
                width=WIDTH,
            )


def flags_and_numbers(key: str, asked: ImportConfig, preview: Preview) -> None:
    """Asks what the words in a column of flags or numbers stand for.

    Those that have been given a value stay, so that it can be seen and changed.
    """
    given = combined(preview.import_config.words, asked.words)
    worded = {*given, *preview.unread_words} - MEANING_COLUMNS.keys()
    for name in sorted(worded):
        values, unread = given.get(name, {}), preview.unread_words.get(name, [])
        if listed := sorted({*values, *unread}):
            st.markdown(f"**What these words mean for “{FIELDS[name].label}”**")
        with st.container(horizontal=True):
            for word in listed:
                _value(key, asked, name, word, values.get(word))


def _value(key: str, asked: ImportConfig, name: str, word: str, value: str | None) -> None:
    widget, label = f"word_{key}_{name}_{word}", safe(words.cut(word, LONGEST_WORD))
    on_change = _setter(asked, name, word, widget, "")
    if FIELDS[name].kind is Kind.FLAG:
        st.session_state[widget] = value if value in FLAGS else None
        st.selectbox(
            label,
            FLAGS,
            index=None,
            format_func=FLAGS.__getitem__,
            key=widget,
            on_change=on_change,
            placeholder="Yes or no?",
            width=WIDTH,
        )
    else:
        st.session_state[widget] = value or ""
        st.text_input(label, key=widget, on_change=on_change, placeholder="A number", width=WIDTH)


def _setter(
    asked: ImportConfig, field: str, word: str, widget: str, cleared: str
) -> Callable[[], None]:
    def on_change() -> None:
        value = st.session_state[widget]
        asked.words.setdefault(field, {})[word] = value.strip() if value else cleared

    return on_change
