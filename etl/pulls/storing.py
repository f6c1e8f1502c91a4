"""A source's fetched rows take a file's road into the import log."""

from pathlib import Path

from etl import add
from etl.intake.opening import open_for
from etl.pulls import since
from etl.questions import Answers
from etl.settling import open_lists
from etl.store.log import Log
from etl.store.saved_sources import Source, Standing
from workspace.errors import Refused


def store(
    log: Log, source: Source, path: Path, before: Standing, options: add.Options
) -> tuple[add.Added, Standing]:
    """The caller holds the data lock, and saves the standing."""
    answers = Answers(source.reading.model_copy(deep=True))
    with open_for(log, path, answers) as cells:
        fetched = cells.pull
        assert fetched
        if options.replaces_pulls and not fetched.rows:
            raise Refused("The query gives no rows, so the earlier pulls stay. Check it first.")
        seen = since.highest(cells, source.since_column) if source.since_column else None
        added = add.add_cells(log, cells, answers, options)
    if fetched.is_partial and seen is None:
        seen = before.last_seen
    asked = (question for question, _ in added.settled if question.name == open_lists.NAME)
    is_answered = answers.given(open_lists.NAME)
    lacking = None if is_answered else next((question.facts for question in asked), None)
    return added, Standing(
        lacking=before.lacking if fetched.is_partial else lacking,
        narrowing_failure=(
            None if fetched.is_partial else fetched.narrowing_failure or before.narrowing_failure
        ),
        pulled_at=fetched.started_at,
        rows=fetched.rows,
        stored_rows=added.record.rows if added.import_id else 0,
        whole_at=before.whole_at if fetched.is_partial else fetched.started_at,
        columns=fetched.columns,
        last_seen=None if added.is_open_list else seen,
        basis=since.basis(log, source.name),
    )
