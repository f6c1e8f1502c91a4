"""A source's fetched rows take a file's road into the import log."""

from pathlib import Path

from etl import add
from etl.intake.opening import open_for
from etl.pulls import since
from etl.questions import Answers
from etl.store.log import Log
from etl.store.saved_sources import Source, Standing


def store(
    log: Log, source: Source, path: Path, before: Standing, options: add.Options
) -> tuple[add.Added, Standing]:
    """The caller holds the data lock, and saves the standing."""
    answers = Answers(source.reading.model_copy(deep=True))
    with open_for(log, path, answers) as cells:
        fetched = cells.pull
        assert fetched
        seen = since.highest(cells, source.since_column) if source.since_column else None
        added = add.add_cells(log, cells, answers, options)
    if fetched.is_partial and seen is None:
        seen = before.last_seen
    return added, Standing(
        pulled_at=fetched.started_at,
        rows=fetched.rows,
        stored_rows=added.record.rows if added.import_id else 0,
        whole_at=before.whole_at if fetched.is_partial else fetched.started_at,
        columns=fetched.columns,
        last_seen=None if added.is_open_list else seen,
        basis=since.basis(log, source.name),
    )
