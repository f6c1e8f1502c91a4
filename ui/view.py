"""What a page is given: the user, their selection, and the reports as they may see them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

import duckdb
import pandas as pd
import streamlit as st
from streamlit.navigation.page import StreamlitPage

from etl import failures
from etl.build.background import Job
from ui.words import safe
from warehouse import selection, sql
from warehouse.gateway import Gateway
from warehouse.selection import Selection
from workspace import settings, sign_in
from workspace.accounts import Account, Role
from workspace.errors import Refused
from workspace.home import Home

Row = dict[str, Any]


@dataclass(frozen=True)
class Page:
    title: str
    path: str
    render: Callable[["View"], None]
    # The dimensions that its sidebar offers, and whether it offers a period.
    filters: tuple[str, ...] = ()
    has_period: bool = False
    role: Role = Role.VIEWER


@dataclass(frozen=True)
class Query:
    """One question to a report. The screen and the export both run it, so they agree."""

    report: str
    selection: Selection
    by: Sequence[str] = ()
    largest_first: Sequence[str] = ()

    def run(self, gateway: Gateway) -> sql.Relation:
        table = selection.run(gateway, self.report, self.selection, self.by)
        order = [*(f"{column} desc" for column in self.largest_first), *self.by]
        return table.order(sql.listed(order)) if self.largest_first else table


@dataclass(frozen=True)
class View:
    home: Home
    account: Account
    gateway: Gateway
    links: dict[str, StreamlitPage]
    selection: Selection

    @property
    def today(self) -> date:
        """The day of Now, which is how far the data goes."""
        return self.gateway.now.date()

    def narrowed(self, **where: Sequence[str]) -> "View":
        return replace(self, selection=self.selection.narrowed(**where))

    def within(self, first_day: date | None, last_day: date | None) -> "View":
        return replace(self, selection=self.selection.within(first_day, last_day))

    def unfiltered(self) -> "View":
        return replace(self, selection=Selection())

    def before(self) -> "View | None":
        earlier = self.selection.before()
        return replace(self, selection=earlier) if earlier else None

    def in_period(self, start: date, grain: str) -> "View":
        """The part of the selection that lies in one day, week or month."""
        first_day = max(start, self.selection.first_day or start)
        return self.within(
            first_day, min(period_end(start, grain), self.selection.last_day or date.max)
        )

    def query(self, report: str, *by: str, largest_first: Sequence[str] = ()) -> Query:
        return Query(report, self.selection, by, largest_first)

    def frame(self, report: str, *by: str, limit: int | None = None) -> pd.DataFrame:
        return self.fetch(self.query(report, *by), limit)

    def fetch(self, query: Query, limit: int | None = None) -> pd.DataFrame:
        return _fetch(repr((self.gateway.view_key, query, limit)), self.gateway, query, limit)

    def rows(self, report: str, *by: str) -> list[Row]:
        """A short report, such as one with a row per stage."""
        return as_rows(self.frame(report, *by))

    def count(self, query: Query) -> int:
        return _count(repr((self.gateway.view_key, query)), self.gateway, query)

    def total(self, report: str) -> Row:
        """A report's one row, without its empty values. Empty where nothing is selected."""
        return first_row(self.frame(report, limit=1))

    def total_before(self, report: str) -> Row:
        earlier = self.before()
        return earlier.total(report) if earlier else {}

    def require(self, role: Role) -> None:
        sign_in.require(self.home, self.account, role)

    def save_settings(self, changes: dict[str, Any]) -> None:
        self.require(Role.ADMIN)
        settings.save(self.home, changes)
        self.refresh()

    def refresh(self, then_open: str | None = None) -> None:
        """Starts a refresh, which the sidebar then follows."""
        self.require(Role.MANAGER)
        st.session_state.kept_job = Job(self.home, self.account.name)
        st.session_state.kept_next_page = then_open
        st.rerun()


@contextmanager
def showing_refusals() -> Iterator[None]:
    try:
        yield
    except (Refused, OSError, duckdb.Error) as error:
        st.error(safe(failures.in_words(error)))


def as_rows(frame: pd.DataFrame) -> list[Row]:
    """Plain Python values, without those that are empty."""
    return [
        {str(name): value for name, value in record.items() if not pd.isna(value)}
        for record in frame.to_dict("records")
    ]


def first_row(frame: pd.DataFrame) -> Row:
    return next(iter(as_rows(frame.head(1))), {})


def period_end(start: date, grain: str) -> date:
    if grain == "month":
        return (start + timedelta(31)).replace(day=1) - timedelta(1)
    return start + timedelta(6 if grain == "week" else 0)


# The cache is shared by all users, so the key holds the build and the user's clients.
@st.cache_data(max_entries=500, show_spinner=False)
def _fetch(key: str, _gateway: Gateway, _query: Query, _limit: int | None) -> pd.DataFrame:
    table = _query.run(_gateway)
    frame: pd.DataFrame = (table if _limit is None else table.limit(_limit)).df()
    return frame


@st.cache_data(max_entries=500, show_spinner=False)
def _count(key: str, _gateway: Gateway, _query: Query) -> int:
    return int(_query.run(_gateway).aggregate("count(*)").fetchall()[0][0])
