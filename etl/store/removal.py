"""Takes imports out of the log.

Removal deletes an import's rows and keeps its record, so that its number is not used again, its
mapping is remembered and the inbox does not take the same file again. An import that builds on the
removed one first takes over the rows that it needs.
"""

from contextlib import suppress

import duckdb

from etl.store import damage, saved_sources
from etl.store.log import REMOVED, Log
from etl.store.records import DROPPED, Import
from warehouse import sql
from workspace.errors import Refused


def remove(log: Log, import_id: int) -> str:
    """Removes an import, even a damaged one, and says what went."""
    with log.workspace.data_lock:
        log.read_again()
        if not 0 < import_id < log.next_id() or log.is_removed(import_id):
            raise Refused(f"There is no import {import_id}. `orderlens imports` lists them.")
        record = log.record(import_id)
        is_pull = record and record.source and record.source in saved_sources.load(log.workspace)
        if record and is_pull and not damage.problem(log, import_id):
            raise Refused(
                f"Import {import_id} is a sync of the source {record.source}, and is removed "
                "only with it."
            )
        lost = damage.lost_with(log, import_id)
        for each in reversed([import_id, *lost]):
            log.mark_removed(each)
        delete_removed_rows(log)
    said = f"import {import_id} ({record.file if record else 'its record was lost'})"
    return f"{said}, and with it {damage.named(lost)}" if lost else said


def remove_pulls(log: Log, source: str) -> None:
    """Removes every pull of a source. The caller holds the data lock."""
    for record in reversed(log.pulls(source)):
        log.mark_removed(record.import_id)
    delete_removed_rows(log)


def delete_removed_rows(log: Log) -> None:
    """Deletes the rows of removed imports.

    It also finishes any correction, revision or handing over that was stopped halfway.
    """
    # Only the latest import can have been stopped before it removed those that it replaces.
    latest = log.record(log.next_id() - 1)
    for import_id in latest.replaces if latest else []:
        if not log.is_removed(import_id):
            log.mark_removed(import_id)
    for import_id in range(1, log.next_id()):
        names = log.file_names(import_id)
        # A revision that was stopped halfway leaves files that no record names.
        if any("-" in name for name in names) and (record := log.record(import_id)):
            log.delete_outdated_tables(record)
        has_rows = REMOVED in names and any(name.endswith(".parquet") for name in names)
        if has_rows and _hand_over(log, import_id):
            for file in list(log.place(import_id).glob("*.parquet")):
                file.unlink()


def _hand_over(log: Log, import_id: int) -> bool:
    """Gives a removed import's rows to those that build on it. True once none needs them."""
    # A record that was restored by hand may need these rows.
    log.read_again()
    removed = log.record(import_id)
    if removed and not damage.problem(log, import_id, only_rows=True):
        for heir in [each for each in log.history() if each.builds_on == import_id]:
            # On a full disk the rows stay where they are, until a later clearing up.
            with suppress(OSError, duckdb.Error):
                if not damage.problem(log, heir.import_id, only_rows=True):
                    _take_over(log, heir, removed)
    # An import whose record is lost may be one of them, and may yet be restored.
    later = range(import_id + 1, log.next_id())
    is_unsure = any(not (log.is_removed(each) or log.record(each)) for each in later)
    return not (is_unsure or damage.dependants(log, import_id))


def _take_over(log: Log, heir: Import, removed: Import) -> None:
    """Rewrites an import so that it no longer builds on a removed one.

    Rows keep their numbers, so what builds on the heir in turn need not change.
    """
    revised = heir.revised(builds_on=removed.builds_on, takeovers=heir.takeovers + 1)
    with sql.workbench() as (connection, _), log.workspace.scratch() as draft:
        for name in heir.tables:
            theirs = log.table(removed, name)
            both = sql.read_parquet(log.table(heir, name), theirs)
            dropped = sql.read_parquet(log.table(heir, DROPPED + name))
            rows = f"from ({both}) anti join ({dropped}) using (row_no)"
            sql.write_parquet(connection, rows, draft / revised.file_of(name))
            if removed.builds_on:
                still_dropped = f"""{sql.read_parquet(log.table(removed, DROPPED + name))}
                    union all
                    from ({dropped}) anti join ({sql.read_parquet(theirs)}) using (row_no)"""
                target = draft / revised.file_of(DROPPED + name)
                sql.write_parquet(connection, still_dropped, target)
        log.revise(revised, draft)
