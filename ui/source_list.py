"""The Data page's tab for databases: how each source is doing, and changing or removing one."""

from zoneinfo import ZoneInfo

import streamlit as st

from analysis import words
from etl.pulls import managing, since
from etl.store import saved_sources
from etl.store.log import Log
from etl.store.saved_sources import Source, Standing
from ui import actions, source_form
from ui.markdown import safe
from ui.view import View
from warehouse.catalogue.datasets import DATASETS
from workspace import settings
from workspace.accounts import Role
from workspace.plurals import counted


def show(view: View) -> None:
    home, is_admin = view.user.home, view.user.may(Role.ADMIN)
    if is_admin and source_form.is_open():
        source_form.show(view)
        return
    sources, config = saved_sources.load(home), settings.load(home)
    if not sources:
        st.write(
            "A source is a saved query on your WMS or ERP database. Every refresh pulls it, so "
            "nobody has to export a file."
        )
    for name, standing in saved_sources.standings(home).items():
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                described = _described(Log.own(home), sources[name], standing, config.zone)
                st.markdown(described, width="stretch")
                if is_admin:
                    st.button(
                        "Change",
                        f"change_{name}",
                        on_click=source_form.begin,
                        args=(sources[name],),
                    )
                    _removing(view, name)
            _failure(standing, config.zone)
            if note := since.whole_note(sources[name], standing):
                st.warning(safe(note))
    if not is_admin:
        st.caption("An admin can add and change sources.")
        return
    st.button("Add a source", type="primary", on_click=source_form.begin)
    if sources and not (config.refresh_at or config.refresh_every_minutes):
        label = "Set a schedule, and they are pulled by themselves"
        st.page_link(
            view.links["settings"],
            label=label,
            icon=":material/schedule:",
            query_params={"tab": "schedule"},
        )


def _described(log: Log, source: Source, standing: Standing, zone: str) -> str:
    facts = []
    if standing.pulled_at:
        when = words.moment(standing.pulled_at.astimezone(ZoneInfo(zone)))
        facts.append(f"Last pulled {when}, when it read {counted(standing.rows, 'row')}.")
    if pulls := log.pulls(source.name):
        when = words.moment(pulls[-1].added_in(zone))
        facts.append(f"Last stored {when}: {counted(pulls[-1].rows, 'new or changed row')}.")
    holds = DATASETS[str(source.reading.dataset)].label
    return f"**{safe(source.name)}** · {holds}  \n:gray[{' '.join(facts) or 'Not pulled yet.'}]"


def _failure(standing: Standing, zone: str) -> None:
    if standing.failure and standing.failing_since:
        since = words.moment(standing.failing_since.astimezone(ZoneInfo(zone)))
        asks = " An admin answers that with **Change**." if standing.failure.question else ""
        st.error(f"**Failing since {since}.** Its last rows stay. {safe(standing.failure)}{asks}")


def _removing(view: View, name: str) -> None:
    with st.popover("Remove", key=f"remove_source_{name}"):
        st.write("What becomes of the rows that it has pulled?")
        for label, with_pulls in [("Keep its rows", False), ("Delete its rows for good", True)]:
            if st.button(label, f"remove_{with_pulls}_{name}"):
                view.user.require(Role.ADMIN)
                managing.remove(Log.own(view.user.home), name, with_pulls)
                actions.refresh(view.user)
