"""What a click can set going, and how its failure is shown."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import duckdb
import streamlit as st

from analysis.links import Link
from etl import failures
from etl.build.background import Job
from ui.core.markdown import safe
from ui.core.user import User
from workspace import settings
from workspace.accounts import Role
from workspace.errors import Refused


def refresh(user: User, then_open: Link | None = None) -> None:
    """Starts a refresh, which the sidebar then follows."""
    user.require(Role.MANAGER)
    st.session_state.refresh_job = Job(user.workspace, user.name)
    st.session_state.page_after_refresh = then_open
    st.rerun()


def save_settings(user: User, changes: dict[str, Any]) -> None:
    user.require(Role.ADMIN)
    settings.save(user.workspace, changes)
    refresh(user)


@contextmanager
def showing_refusals() -> Iterator[None]:
    try:
        yield
    except (Refused, OSError, duckdb.Error) as error:
        st.error(safe(failures.in_words(error)))
