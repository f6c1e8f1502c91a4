"""The Data page's tab for databases: how each source is doing, and changing or removing one."""

from zoneinfo import ZoneInfo

import streamlit as st

from analysis import words
from etl.problems import Question
from etl.reconcile import open_lists
from etl.store import saved_sources
from etl.store.log import Log
from etl.store.saved_sources import Source, SyncState
from etl.sync import manage, refreshing
from ui.core import actions
from ui.core.markdown import safe
from ui.core.view import View
from ui.sources import source_form
from warehouse.catalogue.datasets import DATASETS
from workspace import settings
from workspace.accounts import Role
from workspace.plurals import counted


def show(view: View) -> None:
    workspace, is_admin = view.user.workspace, view.user.may(Role.ADMIN)
    if is_admin and source_form.is_open():
        source_form.show(view)
        return
    sources, config = saved_sources.load(workspace), settings.load(workspace)
    if not sources:
        st.write(
            "A source is a saved query on your WMS or ERP database. Every refresh syncs it, so "
            "nobody has to export a file."
        )
    for name, sync_state in saved_sources.sync_states(workspace).items():
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(_title(sources[name]), width="stretch")
                if is_admin:
                    st.button(
                        "Change",
                        f"change_{name}",
                        on_click=source_form.begin,
                        args=(sources[name],),
                    )
                    _pausing(view, sources[name])
                    _removing(view, name)
            st.caption(_described(Log.own(workspace), sources[name], sync_state, config.zone))
            if not sources[name].is_paused:
                _failure(sync_state, config.zone)
                for question in sync_state.questions:
                    _question(view, name, question)
                for warning in refreshing.warnings(sources[name], sync_state).values():
                    st.warning(safe(warning))
    if not is_admin:
        st.caption("An admin can add and change sources.")
        return
    st.button("Add a source", type="primary", on_click=source_form.begin)
    if sources and not (config.refresh_at or config.refresh_every_minutes):
        label = "Set a schedule, and they sync by themselves"
        st.page_link(
            view.links["settings"],
            label=label,
            icon=":material/schedule:",
            query_params={"tab": "general"},
        )


def _title(source: Source) -> str:
    paused = " :orange-badge[Paused]" if source.is_paused else ""
    return f"**{safe(source.name)}** · {DATASETS[str(source.reading.dataset)].label}{paused}"


def _described(log: Log, source: Source, sync_state: SyncState, zone: str) -> str:
    facts = []
    if sync_state.pulled_at:
        when = words.moment(sync_state.pulled_at.astimezone(ZoneInfo(zone)))
        facts.append(f"Last synced {when}, when it read {counted(sync_state.rows, 'row')}.")
    if pulls := [each for each in log.pulls(source.name) if each.rows]:
        when = words.moment(pulls[-1].added_in(zone))
        facts.append(f"Last stored {when}: {counted(pulls[-1].rows, 'new or changed row')}.")
    if source.reading.answers.get(open_lists.NAME) == "deleted":
        facts.append("Orders that vanish from it are taken as deleted.")
    return " ".join(facts) or "Not synced yet."


def _failure(sync_state: SyncState, zone: str) -> None:
    if sync_state.failure and sync_state.failing_since:
        since = words.moment(sync_state.failing_since.astimezone(ZoneInfo(zone)))
        asks = " An admin answers that with **Change**." if sync_state.failure.question else ""
        st.error(f"**Failing since {since}.** Its last rows stay. {safe(sync_state.failure)}{asks}")


def _question(view: View, name: str, question: Question) -> None:
    st.warning(f"{safe(question.facts)} Its other orders keep coming in.", icon=":material/help:")
    if not view.user.may(Role.ADMIN):
        st.markdown(f"**{question.title}** An admin can answer that here.")
        return
    with st.form(f"answer_{question.name}_{name}", border=False), actions.showing_refusals():
        choice = st.radio(
            f"**{question.title}**",
            question.choices,
            index=None,
            format_func=lambda each: safe(question.choices[each]),
        )
        if st.form_submit_button("Answer and refresh") and choice:
            view.user.require(Role.ADMIN)
            manage.answer(view.user.workspace, name, {question.name: choice})
            actions.refresh(view.user)


def _pausing(view: View, source: Source) -> None:
    label = "Resume" if source.is_paused else "Pause"
    meaning = (
        "A paused source is not synced, and no longer holds the data back. Its open orders can "
        "then become overdue, so add files in its place."
    )
    if st.button(label, f"pause_{source.name}", help=meaning):
        view.user.require(Role.ADMIN)
        manage.pause(view.user.workspace, source.name, not source.is_paused)
        actions.refresh(view.user)


def _removing(view: View, name: str) -> None:
    with st.popover("Remove", key=f"remove_source_{name}"):
        st.write("What becomes of the rows that it has synced?")
        for label, with_pulls in [("Keep its rows", False), ("Delete its rows for good", True)]:
            if st.button(label, f"remove_{with_pulls}_{name}"):
                view.user.require(Role.ADMIN)
                manage.remove(Log.own(view.user.workspace), name, with_pulls)
                actions.refresh(view.user)
