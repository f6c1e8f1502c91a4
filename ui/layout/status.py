"""The foot of the sidebar: how current the data is, the Refresh button, and the user."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import streamlit as st

from analysis import directions, links, staleness, vocabulary, words
from analysis.query_context import QueryContext
from etl.build.background import Job
from etl.build.refresh import is_due
from etl.inbox import state as inbox_state
from sending import outbox, schedule, timetable
from ui.core import actions, markdown
from ui.core.actions import showing_refusals
from ui.core.markdown import safe
from ui.core.view import Page, View
from ui.layout import user_menu
from warehouse import periods
from warehouse.metrics.dimensions import Level
from workspace import settings
from workspace.accounts import Account, Role
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.plurals import counted

NOTABLE_LAG_DAYS = 3


def show(view: View, page: Page) -> None:
    build = view.context.gateway.build
    built_at = build.built_at.astimezone(ZoneInfo(build.zone))
    with st.container(border=True, gap="small"):
        _data_as_of(view, page)
        st.caption(f"Refreshed {words.moment(built_at)}  \nTimes in {safe(build.zone)}")
        _schedule(view)
        _warnings(view)
        if view.user.may(Role.MANAGER):
            is_running = "refresh_job" in st.session_state
            if st.button(
                "Refresh", icon=":material/refresh:", width="stretch", disabled=is_running
            ):
                actions.refresh(view.user)
        if _follow_job() and (link := st.session_state.pop("page_after_refresh", None)):
            period = _first_period(view.context.facing(link.direction))
            if link.page in [each.path for each in view.without_data]:
                link = links.Link("overview")
            st.switch_page(
                view.links[link.page], query_params={"period": period, **link.parameters}
            )
    user_menu.show(view.user)


def _first_period(context: QueryContext) -> str:
    """What an import opens on: the usual days, unless they hold no order that can be judged."""
    usual = str(periods.DEFAULT_DAYS)
    recent = context.unfiltered().within(*periods.named(usual, context.today)).total("otif")
    has_older = context.unfiltered().total("otif").get("judged_orders")
    return links.ALL_DATES if has_older and not recent.get("judged_orders") else usual


def ask_for_first_build(workspace: Workspace, account: Account) -> None:
    st.info("The figures have yet to be built. A manager or an admin can do that here.")
    if account.may(Role.MANAGER) and st.button("Refresh", type="primary"):
        st.session_state.refresh_job = Job(workspace, account.name)
    _follow_job()


def _follow_job() -> bool:
    """Shows a running refresh until it ends. True on the run after one has ended well."""
    job: Job | None = st.session_state.get("refresh_job")
    if job:
        bar = st.empty()
        while not job.is_done_within(0.15):
            bar.progress(job.share, safe(job.step))
        st.session_state.ended_job = st.session_state.pop("refresh_job")
        st.rerun()
    ended: Job | None = st.session_state.pop("ended_job", None)
    if ended and ended.problem:
        st.error(safe(ended.problem))
    elif ended:
        st.toast("Refreshed.")
    return bool(ended and not ended.problem)


def _data_as_of(view: View, page: Page) -> None:
    """Says how far the selected data goes."""
    if page.about is Level.POSITION:
        if day := view.context.total("stock_summary").get("snapshot_date"):
            st.markdown(f"Stock as of **{words.day(day)}**")
        return
    context = view.context
    if not context.has_any("order_numbers"):
        context = context.facing(directions.usual(context)).unfiltered()
    now = next(iter(context.nows()), {})
    latest = now.get("latest_now", context.gateway.now)
    data = vocabulary.of(context).data.capitalize()
    st.markdown(f"{data} as of **{words.moment(latest)}**")
    if latest - now.get("earliest_now", latest) > timedelta(NOTABLE_LAG_DAYS):
        st.caption(f"For some clients as of {words.day(now['earliest_now'])}")


def _schedule(view: View) -> None:
    # Settings that cannot be read are reported with the warnings, to those who may know.
    with suppress(Refused):
        config = settings.load(view.user.workspace)
        if refreshes := timetable.of_refreshes(config):
            runs = {"Next": refreshes.next_after(datetime.now(UTC))}
            if last := schedule.last_refresh(view.user.workspace):
                runs["Last"] = last.started_at
            zone = ZoneInfo(config.zone)
            st.caption(
                "  \n".join(
                    f"{which} on schedule: {moment.astimezone(zone):%a %H:%M}"
                    for which, moment in runs.items()
                )
            )


def _warnings(view: View) -> None:
    if view.user.is_limited:
        return
    if (cause := staleness.unfinished_refresh(view.user.workspace)) is not None:
        st.markdown(f":red[{staleness.UNFINISHED}]", help=safe(cause))
    elif "refresh_job" not in st.session_state:
        with showing_refusals():
            if is_due(view.user.workspace):
                st.markdown(":orange[Files or settings have changed since.]")
    if view.user.may(Role.MANAGER) and (waiting := inbox_state.waiting(view.user.workspace)):
        label = f"{counted(len(waiting), 'file')} waiting"
        st.page_link(view.links["data"], label=label, icon=":material/inbox:")
    gateway = view.context.gateway
    for colour, icon, said in [
        ("red", "database_off", staleness.failing_sources(gateway)),
        ("orange", "help", staleness.sources_with_questions(gateway)),
        ("orange", "pause", staleness.paused_sources(gateway)),
    ]:
        if said and view.user.may(Role.MANAGER):
            st.page_link(
                view.links["data"],
                label=f":{colour}[{said}]",
                icon=f":material/{icon}:",
                query_params={"tab": "sources"},
            )
    if findings := outbox.with_failures(gateway):
        label = counted(len(findings), "data warning")
        with st.popover(label, icon=":material/warning:", width="stretch"):
            for finding in findings:
                st.markdown(markdown.warning(finding))
