"""The questions that an uploaded or waiting file raises, each with what its choices would do."""

import streamlit as st

from etl.preview import Preview
from etl.problems import Action, Problem, Question, Remedy
from etl.store.records import ImportConfig
from ui.core import actions
from ui.core.actions import showing_refusals
from ui.core.markdown import safe
from ui.core.view import View
from ui.widgets import sign_in_forms
from workspace.accounts import Role


def show(view: View, key: str, asked: ImportConfig, preview: Preview) -> None:
    """Draws the file's questions.

    Those that have an answer stay, so that it can be seen and changed.
    """
    for question, choice in preview.answered:
        st.caption(safe(question.facts))
        _choices(key, asked, question, choice)
    for question in preview.added.open_questions if preview.added else []:
        st.warning(safe(question.facts), icon=":material/help:")
        _choices(key, asked, question, None)
    problem = preview.problem
    if problem and problem.question:
        st.warning(safe(problem.facts), icon=":material/help:")
        _choices(key, asked, problem.question, None)
    elif problem and Remedy(Action.SET_TIME_ZONE) in problem.remedies:
        _time_zone(view, key, problem)


def is_shown_here(problem: Problem) -> bool:
    return problem.question is not None or Remedy(Action.SET_TIME_ZONE) in problem.remedies


def _choices(key: str, asked: ImportConfig, question: Question, choice: str | None) -> None:
    widget = f"{question.name}_answer_{key}"
    st.session_state[widget] = choice if choice in question.choices else None
    st.radio(
        f"**{question.title}**",
        question.choices,
        index=None,
        format_func=lambda each: safe(question.choices[each]),
        key=widget,
        on_change=lambda: asked.answer(question.name, st.session_state[widget]),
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
