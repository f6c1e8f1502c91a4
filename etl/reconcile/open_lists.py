"""A file of nothing but open orders: has an order that it lacks been finished?"""

from collections.abc import Collection

from etl.intake import bad_rows
from etl.problems import Question, WarningKind
from etl.reconcile.batch import Batch
from etl.store import status_words
from etl.store.log import Tables
from etl.store.records import Import
from warehouse import sql
from workspace.errors import Refused

NAME = "missing_orders"
PROGRESS_FIELDS = ("order_status", "ship_date", "delivered_date", "cancelled_at")
TITLE = "Does it list all open orders?"
CHOICES = {
    "finished": "Yes. The missing orders stop waiting: late if they were already overdue, and "
    "otherwise not judged. This is remembered for such files.",
    "unchanged": "No. The missing orders stay open until a file says more about them. This is "
    "remembered for such files.",
}


def reconcile(batch: Batch) -> None:
    """Asks whether a file of open orders lists them all.

    The answer is stored with the import, and the model stg_unlisted_items acts on it.
    """
    given = batch.answers.given(NAME)
    if given == "deleted":
        raise Refused("Only a source can tell that orders were deleted. A file may lack any order.")
    if not (given or holds_only_open_orders(batch)):
        return
    remembered = batch.remembered(NAME)
    if has_lost_orders(batch):
        if "finished" in (given, remembered):
            batch.record.warn(
                WarningKind.INCOMPLETE_LIST,
                "Some skipped rows have no sure order number, so it is not taken as the list of "
                "all open orders.",
            )
        return
    last = _last_file_in_common(batch)
    facts = _what_it_lacks(batch, last) if last else None
    if last and facts and _ends_before(batch, last):
        facts = None
        if (given or remembered) == "finished":
            batch.record.warn(
                WarningKind.INCOMPLETE_LIST,
                f"Its dates end before those of {last.title}, so the orders that it lacks stay "
                "open until a later list comes.",
            )
    if facts or given or remembered:
        question = Question(NAME, facts or "The file holds open orders.", TITLE, CHOICES)
        batch.answers.to(question, remembered)


def _ends_before(batch: Batch, other: Import) -> bool:
    marks = batch.watermarks()
    return marks[batch.record.import_id] < marks[other.import_id]


def has_lost_orders(batch: Batch) -> bool:
    """Whether a skipped row has no sure order number.

    A skipped row still says that its order is open, but only if its number could be read.
    """
    query = (
        """select bool_or(order_id is null or ("column" is null and reason <> ?)) from skipped"""
    )
    has_skipped = batch.record.skipped_rows > 0
    return has_skipped and sql.value(batch.connection, query, [bad_rows.SAME_ORDER])


def holds_only_open_orders(batch: Batch) -> bool:
    progress = _progress_in(batch, batch.record, batch.tables)
    query = f"select bool_or(is_finished), bool_or(is_open) from ({progress})"
    finished, said_open = sql.row(batch.connection, query)
    has_column = not {"ship_date", "delivered_date"}.isdisjoint(batch.fields)
    return not finished and (said_open or has_column)


def finished_in_file(batch: Batch) -> str:
    """SQL for the orders that the file itself shows to be finished."""
    progress = _progress_in(batch, batch.record, batch.tables)
    return f"select company_id, order_id from ({progress}) where is_finished"


def _progress_in(batch: Batch, record: Import, tables: Tables) -> str:
    # In a file with a row per line, the lines have the dates and the status.
    fields, rows = max(tables.values(), key=lambda table: len(set(table[0]) & set(PROGRESS_FIELDS)))
    if "order_status" in fields:
        return _progress(batch, fields, batch.with_meanings(rows, record))
    return _progress(batch, fields, f"select *, null::varchar as meaning from ({rows})")


def _progress(batch: Batch, fields: Collection[str], rows: str) -> str:
    """For each order of these rows: whether it is finished, and whether a status says open."""
    last_time, last_no = _last_stage(batch)
    signs = [f"{name} is not null" for name in (last_time, "cancelled_at") if name in fields]
    signs += ["says_cancelled(meaning, false)", f"status_stage(meaning) >= {last_no}"]
    return f"""
        select company_id, order_id,
            bool_and(coalesce({" or ".join(signs)}, false)) as is_finished,
            bool_or(says_open(meaning)) as is_open
        from ({rows}) group by all"""


def _last_stage(batch: Batch) -> tuple[str, int]:
    return ("delivered_date", 5) if "delivered_date" in batch.fields else ("ship_date", 4)


def _what_it_lacks(batch: Batch, last: Import) -> str | None:
    """Says which open orders of the last such file are missing, if it repeats others."""
    skipped = "select order_id from skipped" if batch.record.skipped_rows else "select ''"
    repeated, lacking, example = sql.row(
        batch.connection,
        f"""with orders as (
            select company_id, order_id, client_id, site_id from ({batch.old("orders")})),
        listed as (
            select company_id, order_id, coalesce(new.client_id, orders.client_id) as client_id,
                coalesce(new.site_id, orders.site_id) as site_id
            from ({batch.new("orders")}) as new left join orders using (company_id, order_id)),
        were_open as (
            select *,
                (company_id, order_id) in (select (company_id, order_id) from listed) as is_listed
            from ({_progress_in(batch, last, batch.log.tables(last))})
            inner join orders using (company_id, order_id)
            where not is_finished)
        select (select count(*) from were_open where is_listed), count(*), min(order_id)
        from were_open
        semi join listed as clients
            on were_open.client_id is not distinct from clients.client_id
            and home_company(were_open.company_id, were_open.client_id)
                = home_company(clients.company_id, clients.client_id)
        semi join listed as sites on were_open.site_id is not distinct from sites.site_id
        anti join ({finished_orders(batch)}) using (company_id, order_id)
        where not is_listed and order_id not in ({skipped})""",
    )
    if not (repeated and lacking):
        return None
    which = f"{lacking:,} orders, such as {example}," if lacking > 1 else f"order {example},"
    were = "were" if lacking > 1 else "was"
    return f"The file holds only open orders. It lacks {which} which {were} open in {last.title}."


def _last_file_in_common(batch: Batch) -> Import | None:
    """Finds the latest import of this layout that shares an order with the file.

    Sites or clients may take turns with one layout, so the very last file may be another's.
    """
    with_orders = [each for each in batch.others if "orders" in each.tables]
    for record in reversed(batch.of_its_layout(with_orders)):
        shared = f"""select exists (from ({batch.log.rows(record, "orders")})
            semi join typed using (company_id, order_id))"""
        if sql.value(batch.connection, shared):
            return record
    return None


def finished_orders(batch: Batch) -> str:
    """SQL for the orders that are stored as finished, for which the answer makes no difference."""

    def stored(dataset: str, field: str) -> str:
        given = status_words.MEANING_COLUMNS[field]
        return status_words.with_meanings(batch.old(dataset), field, given, batch.config)

    selects = [
        f"""select company_id, order_id
        from ({_progress(batch, PROGRESS_FIELDS, stored(name, "order_status"))})
        where is_finished"""
        for name in ("orders", "order_lines")
    ]
    selects.append(f"""select company_id, order_id from ({stored("order_events", "state")})
        where meaning = 'cancelled' or stage_number(meaning) >= {_last_stage(batch)[1]}""")
    return " union all ".join(selects)
