"""A source's fetched rows take a file's road into the import log."""

from pathlib import Path

from etl import add
from etl.intake import customer_keys, mapping
from etl.intake.opening import open_for
from etl.questions import Answers
from etl.readers.cells import Cells
from etl.reconcile import open_lists
from etl.store.log import Log
from etl.store.records import ImportConfig
from etl.store.saved_sources import Source, SyncState
from etl.sync import cursors
from workspace import settings
from workspace.errors import Refused


def store(
    log: Log, source: Source, path: Path, before: SyncState, options: add.Options
) -> tuple[add.Added, SyncState]:
    """Adds a source's fetched rows to the log, and returns its new sync state.

    The caller holds the data lock, and saves that state.
    """
    answers = Answers(source.reading.model_copy(deep=True))
    with open_for(log, path, answers) as cells:
        fetched = cells.pull
        assert fetched
        if options.replaces_pulls and not fetched.rows:
            raise Refused("The query gives no rows, so its earlier rows stay. Check it first.")
        if source.since_column and before.pulled_at is None:
            _refuse_customers_as_cursor(log, cells, source.reading, source.since_column)
        seen = cursors.highest(cells, source.since_column) if source.since_column else None
        added = add.add_cells(log, cells, answers, options)
    if added.is_empty_pull:
        changes = {"is_empty": True, "failure": None, "failing_since": None, "whole_at": None}
        return added, before.model_copy(update=changes)
    if fetched.is_partial and seen is None:
        seen = before.last_seen
    whole_at = before.whole_at if fetched.is_partial else fetched.started_at
    # The orders that wait for an answer must come again, whenever they last changed.
    has_waiting_orders = any(each.name != open_lists.NAME for each in added.open_questions)
    return added, SyncState(
        narrowing_failure=(
            None if fetched.is_partial else fetched.narrowing_failure or before.narrowing_failure
        ),
        questions=added.open_questions,
        lacking=before.lacking if fetched.is_partial else added.left_behind,
        pulled_at=fetched.started_at,
        rows=fetched.rows,
        stored_rows=added.record.rows if added.import_id else 0,
        whole_at=None if has_waiting_orders else whole_at,
        columns=fetched.columns,
        last_seen=None if added.is_open_list else seen,
        basis=cursors.basis(log, source.name),
    )


def _refuse_customers_as_cursor(
    log: Log, cells: Cells, reading: ImportConfig, since_column: str
) -> None:
    mapped = mapping.decide(log, cells, reading, settings.load(log.workspace))
    if customer_keys.column_of(mapped.import_config) == cells.find(since_column):
        raise Refused(
            f"{since_column} holds the customer, which {customer_keys.ONLY_A_HASH}, so it cannot "
            "be the since column."
        )
