"""Finds the place of a file that is older than one already stored, so that it undoes nothing."""

from etl.problems import NoteKind, Question
from etl.settling import corrections
from etl.settling.arrival import Arrival
from etl.store import outlines
from etl.store.log import Tables
from etl.store.records import Import
from warehouse import sql, sql_files
from warehouse.catalogue.datasets import PROMISES, STAGE_TIMES

# Seconds since 1970 by the import's number. A file without times reaches less far than any other.
Reaches = dict[int, float]
NO_REACH = float("-inf")
PROGRESS_TIMES = (*STAGE_TIMES, "cancelled_at")


def reaches(arrival: Arrival) -> Reaches:
    """How far the file reaches, and each stored import of its layout."""
    record, connection = arrival.record, arrival.connection
    stored = arrival.of_its_layout(arrival.others)
    models = sql_files.models()
    found = connection.execute(f"""
        with stg_files as materialized (
            select *, import_id as import_no from (
                {outlines.stored(connection, arrival.log, stored, arrival.config.zone)}
                union all by name
                from ({outlines.query(record.import_id, arrival.tables, record.added_at)}))),
        int_feed_files as (
            select 0 as feed_no, import_no from stg_files where list_has_any(
                clients, (select clients from stg_files where import_id = {record.import_id}))),
        int_file_times as ({models["int_file_times"].text}),
        int_feed_limits as ({models["int_feed_limits"].text})
        select import_no, epoch(max(moment)) from int_file_times left join int_feed_limits on true
        where (moment > stray_after) is not true group by import_no""").fetchall()
    return {each.import_id: NO_REACH for each in [*stored, record]} | dict(found)


def place(arrival: Arrival, reach: Reaches) -> None:
    """Sets where the record is merged, if that is not last."""
    record = arrival.record
    # A correction starts from the place of the import that it corrects.
    positions = {each.import_id: each.position for each in arrival.imports}
    start = positions[record.merged_before] if record.merged_before else float("inf")
    stored = arrival.of_its_layout(arrival.others)
    was_put_last = record.replaces and corrections.earlier_answer(arrival, "behind") == "undo"
    if was_put_last and not arrival.answers.given("behind"):
        record.reading.answers["behind"] = "undo"
        return

    newer = [each for each in stored if _is_older(arrival, record, each, reach)]
    if newer and _settle_behind(arrival, newer[0]) == "undo":
        record.merged_before = None
        return
    if not (newer or record.replaces):
        _note_earlier_promises(arrival, stored, reach)
    if newer:
        record.note(
            NoteKind.OLDER_EXPORT,
            f"It is an older export than {newer[0].title}, so it is merged before that one.",
        )
        if newer[0].position < start:
            record.merged_before, start = newer[0].import_id, newer[0].position

    # What is older still must stay before it, even if it came after the newer file.
    moved = [record]
    for each in reversed(stored):
        is_pinned = each in newer or each.reading.answers.get("behind") == "undo"
        if each.position > start and not is_pinned:
            is_older = any(_is_older(arrival, each, later, reach) for later in moved)
            moved = [each, *moved] if is_older else moved
    record.takes_along = [each.import_id for each in moved[:-1]]


def _settle_behind(arrival: Arrival, newer: Import) -> str:
    behind = _order_behind(arrival, arrival.record, newer)
    facts = f"Order {behind} is further along in {newer.title}, whose dates go at least as far."
    # No older export is ahead of a newer one, so then the answer is not obvious.
    ahead = _order_behind(arrival, newer, arrival.record)
    if ahead:
        facts += f" But order {ahead} is further along in this file."
    question = Question(
        "behind",
        facts,
        "Is it an older export?",
        {
            "older": "Yes. It adds what is new, and takes back nothing that is stored.",
            "undo": "No, it is right as it is. Its empty dates and earlier statuses replace the "
            "stored ones.",
        },
    )
    return arrival.answers.to(question, None if ahead else "older")


def _note_earlier_promises(arrival: Arrival, stored: list[Import], reach: Reaches) -> None:
    """With no row behind, the file counts as a correction, and the user must hear what it does."""
    further = [each for each in stored if reach[each.import_id] > reach[arrival.record.import_id]]
    if not further:
        return
    theirs = arrival.log.tables(further[-1])
    for name, (fields, rows) in arrival.tables.items():
        shared = set(fields) & set(theirs[name][0] if name in theirs else [])
        key = sql.listed(shared & {"company_id", "order_id", "line_id", "variant_id"})
        for promise in [each for each in PROMISES if each in shared]:
            order_id = sql.value(
                arrival.connection,
                f"""select min(order_id) from (
                    select order_id from ({rows}) as ours
                    inner join ({theirs[name][1]}) as theirs using ({key}) group by {key}
                    having max(ours.{promise}.wall) < max(theirs.{promise}.wall))""",
            )
            if order_id:
                arrival.record.note(
                    NoteKind.CHANGES_STORED,
                    f"Its dates end before those of {further[-1].title}, and it gives order "
                    f"{order_id} an earlier promise. If it is an older export, add the newer one "
                    "again.",
                )
                return


def _is_older(arrival: Arrival, one: Import, other: Import, reach: Reaches) -> bool:
    return (
        reach[one.import_id] <= reach[other.import_id]
        and _order_behind(arrival, one, other) is not None
    )


def _order_behind(arrival: Arrival, one: Import, other: Import) -> str | None:
    """An order for which `one` empties a stage time or lowers the status that `other` gives."""

    def tables(record: Import) -> Tables:
        return arrival.tables if record is arrival.record else arrival.log.tables(record)

    ours, theirs = tables(one), tables(other)
    for name in [name for name in ours if name in theirs]:
        shared = [field for field in ours[name][0] if field in theirs[name][0]]
        times = [field for field in PROGRESS_TIMES if field in shared]
        tests = [
            f"(ours.{time}_given < theirs.{time}_given and ours.{time}_empty > theirs.{time}_empty)"
            for time in times
        ]
        if "order_status" in shared:
            tests.append("ours.lowest < theirs.lowest")
        if not tests:
            continue
        # Lines without a number are told apart by their product, as far as that goes.
        line = next((field for field in ("line_id", "variant_id") if field in shared), "''")
        order_id: str | None = sql.value(
            arrival.connection,
            f"""select min(order_id)
            from ({_progress(arrival, one, ours[name][1], line, shared)}) as ours
            inner join ({_progress(arrival, other, theirs[name][1], line, shared)}) as theirs
                using (company_id, order_id, line)
            where {" or ".join(tests)}""",
        )
        if order_id:
            return order_id
    return None


def _progress(arrival: Arrival, record: Import, rows: str, line: str, fields: list[str]) -> str:
    """For each order or line: how many of its times are given and empty, and its lowest status."""
    columns = ["company_id", "order_id", f"coalesce({line}, '') as line"]
    for time in [field for field in PROGRESS_TIMES if field in fields]:
        columns.append(f"count({time}) as {time}_given, count(*) - count({time}) as {time}_empty")
    if "order_status" in fields:
        rows = arrival.with_meanings(rows, record)
        # Open and placed both mean that nothing is done yet, so neither is below the other.
        columns.append("""min(case meaning
            when 'cancelled' then 7 when 'open' then 1 else status_stage(meaning) end) as lowest""")
    return f"select {sql.listed(columns)} from ({rows}) group by all"


def own_reach(arrival: Arrival) -> float:
    """How far the file reaches. Stock and sales have no stages, and reach to their latest date."""
    dataset = arrival.dataset
    if dataset.has_stages:
        return reaches(arrival)[arrival.record.import_id]
    if dataset.dated_by:
        query = f"select epoch(max(instant({dataset.dated_by}))) from typed"
        return sql.value(arrival.connection, query) or NO_REACH
    return NO_REACH
