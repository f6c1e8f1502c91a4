"""The one form for what is manual work, which step means shipped, and what the work costs."""

from collections.abc import Sequence
from typing import Literal

import streamlit as st

from analysis import proposed_answers
from ui.core import actions, url_state
from ui.core.markdown import safe
from ui.core.view import View
from warehouse import history_profile
from warehouse.history_profile import StepProfile
from workspace import settings
from workspace.plurals import some
from workspace.settings import Settings

TAB = "set-up"
NAMES = {
    *("system_users", "users_are_people", "system_messages", "routine_states", "stages"),
    *("hourly_cost", "minutes_by_hand"),
}
MOST_NAMED, MOST_STEPS_LISTED = 10, 30
FIELD_WIDTH = 200
PATTERNS = "\\* stands for any characters."


def show(view: View) -> None:
    gateway, saved = view.context.gateway, settings.load(view.user.workspace)
    users = history_profile.users(gateway)
    systems = proposed_answers.system_users(users)
    # Once the form has been saved, a proposal that was turned down must not come back by itself.
    # The sample's are not filled in either, as they would then hold for the user's own files.
    is_new = "routine_states" not in saved.model_fields_set and not gateway.build.is_sample
    steps = history_profile.steps(gateway, tuple(systems) if is_new else ())
    has_work = any(step.times_by_hand for step in steps)
    changes: dict[str, object] = {"routine_states": saved.routine_states}
    # The key changes when these settings do, so that the form is never stale.
    with st.form(f"manual_work_{hash(saved.model_dump_json(include=NAMES))}", border=False):
        questions, rates = st.columns(2, gap="large")
        with questions:
            if users or saved.system_users:
                changes |= _users(view, saved, systems, is_new)
            if (messages := history_profile.messages(gateway)) or saved.system_messages:
                changes["system_messages"] = _ask(
                    "Which messages do systems write?",
                    f"Such as Picklist \\* created, where {PATTERNS}",
                    saved.system_messages,
                    messages,
                )
            if has_work or saved.routine_states:
                changes["routine_states"] = _ask(
                    "Which steps are routine?",
                    "People always do these, so they leave an order touchless and are not "
                    f"proposed for automating. {PATTERNS}",
                    saved.routine_states,
                    [step.name for step in steps],
                    proposed_answers.routine_steps(steps),
                    is_new,
                )
            shipped = _shipped(saved, steps, is_new)
        with rates:
            if has_work or saved.minutes_by_hand or saved.hourly_cost is not None:
                changes |= _rates(view, saved, steps)
        # An answer can bring further tabs, of which the first would open in place of this one.
        is_sent = st.form_submit_button(
            "Save and refresh", type="primary", on_click=url_state.change, args=({"tab": TAB},)
        )
    if is_sent:
        if shipped != saved.stages.own_shipped:
            changes["stages"] = saved.stages.with_own_shipped(shipped) or None
        if gateway.build.is_sample:
            changes = {name: None if value == [] else value for name, value in changes.items()}
        actions.save_settings(view.user, changes)


def _ask(
    question: str,
    meaning: str,
    saved: Sequence[str],
    found: Sequence[str],
    proposed: Sequence[str] = (),
    takes_proposed: bool = False,
) -> list[str]:
    """Draws a question whose answer is a list of names, and says which of them are proposed."""
    proposed = [name for name in proposed if name not in saved]
    chosen = st.multiselect(
        question,
        list(dict.fromkeys([*proposed, *found, *saved])),
        list(dict.fromkeys([*saved, *(proposed if takes_proposed else ())])),
        help=meaning,
        accept_new_options=True,
        placeholder="Choose or type",
        select_all=False,
    )
    if proposed and takes_proposed:
        st.caption(f":orange[Proposed, to check and save: {safe(some(proposed, MOST_NAMED))}]")
    elif proposed:
        st.caption(f"You could add: {safe(some(proposed, MOST_NAMED))}")
    return chosen


def _users(view: View, saved: Settings, proposed: list[str], is_new: bool) -> dict[str, object]:
    users = history_profile.users(view.context.gateway)
    systems = _ask(
        "Which users are systems?",
        f"Every other user is a person, unless the file or a message says otherwise. {PATTERNS}",
        saved.system_users,
        [user.name for user in users],
        proposed,
        is_new,
    )
    is_open = any(user.open_events for user in users) and not saved.system_users
    are_people = saved.users_are_people
    if are_people or is_open:
        are_people = st.checkbox(
            "None: all users are people", are_people or (is_new and not proposed)
        )
    return {"system_users": systems, "users_are_people": (are_people and not systems) or None}


def _shipped(saved: Settings, steps: Sequence[StepProfile], is_new: bool) -> list[str]:
    own = saved.stages.own_shipped
    known = [step.name for step in steps if step.is_shipped and step.name not in own]
    chosen = _ask(
        "Which step means shipped?",
        "It ends the time to ship, and decides whether an order left on time.",
        own,
        [step.name for step in steps if step.name not in known],
        proposed_answers.shipping_steps(steps),
        is_new,
    )
    if known:
        st.caption(f"Known already: {safe(some(known, MOST_NAMED))}")
    return chosen


def _rates(view: View, saved: Settings, steps: Sequence[StepProfile]) -> dict[str, object]:
    if view.context.gateway.build.is_sample and not (saved.hourly_cost and saved.minutes_by_hand):
        st.info("The sample has an hourly cost and minutes of its own, until you save some here.")
    cost = _number("What does an hour of manual work cost?", "cost", saved.hourly_cost)
    return {"hourly_cost": cost, "minutes_by_hand": _minutes(saved, steps) or None}


def _minutes(saved: Settings, steps: Sequence[StepProfile]) -> dict[str, float]:
    """Draws a field for each step. A table would lose a cell that is still open at the save."""
    st.markdown(
        ":small[How many minutes does a step take by hand?]",
        help="Without minutes, a step takes the time from its start to its end, if that is known.",
    )
    by_hand = [step.name for step in steps[:MOST_STEPS_LISTED] if step.times_by_hand]
    given = dict.fromkeys(by_hand) | saved.minutes_by_hand
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = {
            name: _number(safe(name), f"of_{name}", minutes, FIELD_WIDTH)
            for name, minutes in given.items()
        }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        other = st.text_input(
            "Other steps", placeholder="Change *", help=PATTERNS, width=FIELD_WIDTH
        )
        minutes = st.number_input("Their minutes", min_value=0.0, value=None, width=FIELD_WIDTH)
    if minutes is not None:
        typed[other.strip()] = minutes
    return {name: minutes for name, minutes in typed.items() if minutes is not None}


def _number(
    label: str, name: str, saved: float | None, width: int | Literal["stretch"] = "stretch"
) -> float | None:
    key = f"by_hand_{name}_{saved}"
    # With a value of its own, the field could not be emptied again.
    st.session_state.setdefault(key, saved)
    return st.number_input(label, 0.0, value=None, step=1.0, key=key, width=width)
