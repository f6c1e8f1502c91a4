"""What an upload's words mean: statuses, row types, and words for a flag or a number."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from analysis import dry_run_facts, words
from etl.dry_runs import StatusWord
from etl.intake.words import MEANINGS, combined, given_for
from etl.problems import Action, Code
from etl.store.status_words import NO_MEANING
from ui.core.markdown import safe
from ui.uploads.upload import Control, Upload
from warehouse.catalogue.fields import FIELDS, Kind
from workspace.plurals import counted

FLAGS = {"yes": "Yes", "no": "No", "": "Not known"}
# The fields whose codes say what kind of row each is, and what those codes are called.
ROW_TYPES = {"row_type": "row types", "stock_status": "stock statuses"}
# These say something only as an order's current status.
NOT_FOR_STATES = ("open", "under_way", "abandoned")
MOST_ASKED, LONGEST_WORD, WIDTH = 12, 40, 205


def controls(upload: Upload) -> list[Control]:
    preview = upload.preview
    result = preview.added and preview.added.dry_run_result
    listed = result.words if result else {}
    found = [each for name in ROW_TYPES for each in _row_types(upload, name, listed.get(name, []))]
    found += _statuses(upload, listed.get("order_status", []))
    if states := listed.get("state"):
        # Most of a history's states are no stage, so only a history without any stage is asked.
        has_no_stage = all(each.meaning in (None, *NOT_FOR_STATES) for each in states)
        is_needed = upload.has_needed("states", has_no_stage) and upload.shows_columns
        draw = partial(_meanings, upload, "Which steps are a stage of the order?", "state", states)
        found.append(Control(is_needed and len(states) <= MOST_ASKED, draw))
    given = combined(preview.import_config.words, upload.asked.words)
    for name in sorted({*given, *preview.unread_words} - MEANINGS.keys()):
        unread = preview.unread_words.get(name, [])
        values: dict[str, str | None] = {**dict.fromkeys(unread), **given.get(name, {})}
        is_needed = upload.has_needed(f"words_{name}", bool(unread))
        found.append(Control(is_needed, partial(_values, upload, name, values)))
    return found


def _row_types(upload: Upload, field: str, listed: list[StatusWord]) -> list[Control]:
    preview = upload.preview
    question = preview.problem and preview.problem.question
    is_asked = bool(question and question.field == field)
    is_doubted = any(
        each.field == field for each in preview.remedies if each.action is Action.EXPLAIN_WORD
    )
    is_needed = upload.has_needed(field, is_asked or is_doubted)
    if is_asked or field not in preview.import_config.mapping:
        return []
    codes = [Code(each.word, each.rows, counted(each.rows, "row"), each.meaning) for each in listed]
    if not codes:
        # The file was not read to its end, perhaps because of a meaning that must be taken back.
        values = preview.values[preview.import_config.mapping[field][0]]
        given = given_for(preview.import_config, field, values)
        codes = [Code(word, 0, "", given.get(word)) for word in values]

    def draw() -> None:
        st.markdown(f"**What the {ROW_TYPES[field]} mean**")
        row_type_choices(upload, field, codes)

    return [Control(is_needed, draw)]


def row_type_choices(upload: Upload, field: str, codes: Iterable[Code]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for code in codes:
            word = words.cut(code.word, LONGEST_WORD)
            on_change = partial(_explain, upload, field, code.word, "")
            *others, last = MEANINGS[field]
            st.selectbox(
                safe(f"{word} ({code.sums})" if code.sums else word),
                MEANINGS[field],
                format_func=str.capitalize,
                placeholder=f"{', '.join(others)} or {last}?".capitalize(),
                width=270,
                **upload.widget(f"{field}_{code.word}", code.meaning, on_change),
            )


def _statuses(upload: Upload, listed: list[StatusWord]) -> list[Control]:
    """Asks for the commonest statuses without a meaning. The others can be changed."""
    unknown = [each for each in listed if each.meaning is None][:MOST_ASKED]
    asked = [each for each in listed if upload.has_needed(f"status_{each.word}", each in unknown)]
    others = [each for each in listed if each not in asked]
    groups = [
        (True, "What do these statuses mean?", asked),
        (False, f"What the {'other ' if asked else ''}statuses mean", others),
    ]
    return [
        Control(is_needed, partial(_meanings, upload, title, "order_status", statuses))
        for is_needed, title, statuses in groups
        if statuses
    ]


def _meanings(upload: Upload, title: str, field: str, listed: list[StatusWord]) -> None:
    is_state = field == "state"
    options = [
        each for each in dry_run_facts.MEANINGS if not is_state or each not in NOT_FOR_STATES
    ]
    st.markdown(f"**{title}**")
    with st.container(horizontal=True):
        for each in listed:
            rows = counted(each.rows, "event" if is_state else "order")
            st.selectbox(
                f"{safe(words.cut(each.word, LONGEST_WORD))} ({rows})",
                options,
                index=None,
                format_func=dry_run_facts.MEANINGS.__getitem__,
                placeholder="No stage" if is_state else "Not known",
                width=WIDTH,
                **upload.widget(
                    f"word_{field}_{each.word.lower()}",
                    each.meaning if each.meaning in options else None,
                    partial(_explain, upload, field, each.word, NO_MEANING),
                ),
            )


def _values(upload: Upload, name: str, values: dict[str, str | None]) -> None:
    """Asks what the words in a column of flags or numbers stand for."""
    if values:
        st.markdown(f"**What do these words mean for “{FIELDS[name].label}”?**")
    with st.container(horizontal=True):
        for word, value in sorted(values.items()):
            key, label = f"word_{name}_{word}", safe(words.cut(word, LONGEST_WORD))
            on_change = partial(_explain, upload, name, word, "")
            if FIELDS[name].kind is Kind.FLAG:
                st.selectbox(
                    label,
                    FLAGS,
                    index=None,
                    format_func=FLAGS.__getitem__,
                    placeholder="Yes or no?",
                    width=WIDTH,
                    **upload.widget(key, value if value in FLAGS else None, on_change),
                )
            else:
                widget = upload.widget(key, value or "", on_change)
                st.text_input(label, placeholder="A number", width=WIDTH, **widget)


def _explain(upload: Upload, field: str, word: str, if_cleared: str, value: str | None) -> None:
    upload.asked.words.setdefault(field, {})[word] = value.strip() if value else if_cleared
