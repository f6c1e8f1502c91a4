"""What keeps a file from going in: a missing field, a question or a problem."""

from functools import partial

import streamlit as st

from analysis import column_meanings
from etl.problems import Action, Problem, Question, Remedy
from ui.core import actions
from ui.core.actions import showing_refusals
from ui.core.markdown import safe
from ui.core.view import View
from ui.uploads import word_meanings, wording
from ui.uploads.upload import Upload
from ui.widgets import sign_in_forms
from warehouse.catalogue.datasets import DATASETS
from workspace.accounts import Role


def show(view: View, upload: Upload) -> None:
    preview, problem = upload.preview, upload.preview.problem
    _answered(upload)
    for name in preview.missing:
        _missing(upload, name)
    for question in preview.added.open_questions if preview.added else []:
        _ask(upload, question)
    if problem is None:
        return
    if problem.question:
        _ask(upload, problem.question)
    elif preview.offers(Action.SET_TIME_ZONE):
        _time_zone(view, upload.key, problem)
    elif Remedy(Action.CHOOSE_DATASET) in problem.remedies:
        st.warning(
            f"Choose what this {preview.noun} holds, beside its name. Its columns do not say."
        )
    else:
        st.error(safe(wording.of(problem)))


def _answered(upload: Upload) -> None:
    """Draws the questions that have an answer, so that it can be seen and changed."""
    answered = {
        question.name: (question, choice)
        for question, choice in upload.preview.answered
        # One about words is changed word by word.
        if not question.words and (upload.shows_columns or upload.asked.answer_to(question.name))
    }
    for name, (question, choice) in answered.items():
        on_change = partial(upload.asked.answer, name)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(safe(question.title), help=safe(question.facts), width="content")
            st.selectbox(
                safe(question.title),
                question.choices,
                format_func=question.choices.__getitem__,
                placeholder="Choose an answer",
                label_visibility="collapsed",
                **upload.widget(name, choice if choice in question.choices else None, on_change),
            )


def _ask(upload: Upload, question: Question) -> None:
    with st.container(key=f"asking_{question.name}_{upload.key}", gap="xsmall"):
        st.markdown(f"**{safe(question.title)}**  \n{safe(question.facts)}")
        word_meanings.row_type_choices(upload, question.field, question.words)
        # Buttons, because the arrow keys would answer with the first radio button that they pass.
        with st.container(horizontal=True, gap="xsmall"):
            for choice, outcome in question.choices.items():
                st.button(
                    safe(outcome),
                    key=f"answer_{question.name}_{choice}_{upload.key}",
                    on_click=upload.asked.answer,
                    args=(question.name, choice),
                    wrap=True,
                )


def _missing(upload: Upload, name: str) -> None:
    """Asks for a required field's column. `options` asks for the values that hold for all rows."""
    shown = upload.preview.import_config
    target = DATASETS[str(shown.dataset)]
    if name not in target.required_columns:
        return

    def on_change(column: str) -> None:
        column_meanings.choose(upload.asked, shown, column, (name,))

    with st.container(key=f"asking_{name}_{upload.key}"):
        st.selectbox(
            f"**Which column holds “{target.fields[name].label}”?** It is required.",
            upload.preview.header,
            index=None,
            placeholder="Choose a column",
            width=420,
            **upload.widget(f"missing_{name}", None, on_change),
        )


def _time_zone(view: View, key: str, problem: Problem) -> None:
    if not view.user.may(Role.ADMIN):
        st.warning(f"{safe(problem.facts)} Ask an admin to set it under Settings.")
        return
    st.warning(safe(problem.facts))
    with st.form(f"zone_{key}"), showing_refusals():
        zone = sign_in_forms.zone_picker(None)
        if st.form_submit_button("Use this time zone"):
            actions.save_settings(view.user, {"time_zone": zone})
