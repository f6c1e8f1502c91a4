"""A refresh's pulls. They are fetched before it takes the data lock, and stored under it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from etl import add
from etl.intake import customer_keys
from etl.problems import HIDDEN_ADDRESS, Problem, problem_of
from etl.progress import Progress
from etl.readers import pulled_file
from etl.reconcile import open_lists
from etl.store import saved_sources
from etl.store.log import Log
from etl.store.saved_sources import Basis, Source, SyncState
from etl.sync import cursors, load
from warehouse.builds import CheckResult
from workspace import passwords
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.work_folders import WorkFolder

CHECK, LACKING_CHECK, QUESTION_CHECK = "sources", "orders_not_in_source", "source_questions"
WHOLE_CHECK = "source_fetched_whole"
EMPTY = "The query gives no rows, so its orders stand as they did at the last sync that had some."


@dataclass
class Pull:
    source: Source
    started_at: datetime
    path: Path
    # What a pull for changes alone builds on.
    basis: Basis | None = None
    failure: Problem | None = None


@contextmanager
def fetched(workspace: Workspace, progress: Progress) -> Iterator[list[Pull]]:
    # Orders go first, because they say whose the numbers in the other sources are.
    active = [each for each in saved_sources.load(workspace).values() if not each.is_paused]
    sources = sorted(active, key=lambda each: each.reading.dataset != "orders")
    with WorkFolder() as folder:
        pulls = []
        for place, source in enumerate(sources):
            progress(f"Syncing {source.name}", 0)
            # Names that differ only in case are one name to some file systems.
            (folder / str(place)).mkdir()
            pulls.append(
                _fetch(workspace, source, pulled_file.place(folder / str(place), source.name))
            )
        yield pulls


def _fetch(workspace: Workspace, source: Source, path: Path) -> Pull:
    # Imported here, so that a workspace without sources does not wait for SQLAlchemy.
    from etl.connectors import database_client
    from etl.connectors.address import Address

    pull = Pull(source, datetime.now(UTC), path)
    sync_state = saved_sources.sync_states(workspace).get(source.name, SyncState())
    changes = cursors.changes_to_ask(Log.own(workspace), source, sync_state)
    pull.basis = sync_state.basis if changes else None
    address = Address(source.url, passwords.get(workspace, source.password_key))
    try:
        database_client.fetch(workspace, address, source.query, path, changes)
    except Refused as error:
        pull.failure = problem_of(error)
        if customer_keys.column_of(source.reading):
            # A database may quote the value that it failed on, and the failure is stored.
            pull.failure = Problem(re.sub(customer_keys.ADDRESS, HIDDEN_ADDRESS, str(error)))
    return pull


def store(workspace: Workspace, pulls: list[Pull], progress: Progress) -> None:
    """Stores the fetched pulls, and records how each went.

    One that fails stops no other. The caller holds the data lock.
    """
    for pull in pulls:
        source = pull.source
        if saved_sources.load(workspace).get(source.name) != source:
            continue
        sync_state = saved_sources.sync_states(workspace)[source.name]
        # Another refresh may have fetched later and stored first.
        if sync_state.pulled_at and pull.started_at < sync_state.pulled_at <= datetime.now(UTC):
            continue
        if pull.basis and pull.basis != cursors.basis(Log.own(workspace), source.name):
            continue
        if not pull.failure:
            progress(f"Adding {source.name}", 0)
            options = add.Options(source.skips_bad_rows, added_by="refresh", is_unattended=True)
            try:
                _, sync_state = load.store(
                    Log.own(workspace), source, pull.path, sync_state, options
                )
            except Exception as error:
                pull.failure = problem_of(error)
        if not (pull.failure or sync_state.is_empty) and source.after_a_pull() != source:
            saved_sources.replace(workspace, source.after_a_pull())
        if pull.failure:
            sync_state.failure = pull.failure
            sync_state.failing_since = sync_state.failing_since or pull.started_at
        saved_sources.set_sync_state(workspace, source.name, sync_state)


def check_results(workspace: Workspace, zone: str) -> list[CheckResult]:
    found, sources = [], saved_sources.load(workspace)
    for name, sync_state in saved_sources.active_sync_states(workspace).items():
        if sync_state.failure and sync_state.failing_since:
            began = f"{sync_state.failing_since.astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M}"
            failed = f"The source {name} has failed since {began}, and its last rows stay."
            found.append((CHECK, f"{failed} {_in_one_line(sync_state.failure)}"))
        for question in sync_state.questions:
            check = LACKING_CHECK if question.name == open_lists.NAME else QUESTION_CHECK
            choices = " or ".join(question.choices)
            waits = (
                f"Answer {question.name} with {choices}, under Data → Sources or with "
                "`orderlens source answer`. Its other orders keep coming in."
            )
            found.append((check, f"{name}: {question.facts} {waits}"))
        found += warnings(sources[name], sync_state).items()
    return [
        CheckResult(check=check, severity="warning", rows=1, message=message)
        for check, message in found
    ]


def warnings(source: Source, sync_state: SyncState) -> dict[str, str]:
    """What is amiss with a source that neither fails nor asks, by the check's name."""
    lacking = EMPTY if sync_state.is_empty else sync_state.lacking
    found = {
        LACKING_CHECK: lacking and f"{source.name}: {lacking}",
        WHOLE_CHECK: cursors.whole_warning(source, sync_state),
    }
    return {check: message for check, message in found.items() if message}


def _in_one_line(failure: Problem) -> str:
    facts = " ".join(str(failure).split())
    if failure.question is None:
        return facts
    name = failure.question.name
    return f"{facts} It waits for an answer to {name}, which you give by saving the source again."
