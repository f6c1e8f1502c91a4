"""Leaves of a pull only the merge keys whose rows differ from what its source last gave.

Each pull stores the table `units`: for each merge key that it holds, a hash of the key and one of
the rows, bad rows too. Should a new DuckDB hash in another way, one pull stores everything again.
"""

import json
from datetime import UTC, datetime

from etl.problems import Question
from etl.reconcile import open_lists, pulled_sales, sales_days
from etl.reconcile.batch import Batch
from etl.store import merge_keys, rollups, value_includes
from etl.store.log import KEY_HASHES
from etl.store.order_keys import OF_ORDERS
from warehouse import sql
from warehouse.catalogue.datasets import LaterFile

# The merge key that stands for all of a pull.
WHOLE = 0


def narrow(batch: Batch) -> None:
    """Deletes the unchanged keys from `typed` and `skipped`, and counts the rest in the record."""
    connection, record = batch.connection, batch.record
    _leave_out_cut_days(batch)
    if batch.dataset.later is LaterFile.REPLACES_SALES:
        pulled_sales.complete(batch)
    if "event_ts" in batch.fields:
        first = sql.value(connection, "select epoch(min(instant(event_ts))) from typed")
        record.first_event_at = first and datetime.fromtimestamp(first, UTC)
    _hash_keys(batch)
    changed = "from fetched_keys anti join latest_keys using (unit, content)"
    if not batch.dataset.merge_key or _lists_all_open(batch):
        # The same rows may have been stored before the answer was changed, and changed back.
        was_whole = all(not batch.dataset.merge_key or e.lists_all_open for e in batch.pulls[-1:])
        connection.execute(f"""create table units as from fetched_keys
            where {WHOLE} in (select unit {changed}) or not {was_whole}""")
        return
    connection.execute(f"create table units as {changed} where unit <> {WHOLE}")
    for table in batch.typed_tables:
        connection.execute(f"""delete from {table} as typed
            where {_merge_key(batch)} not in (select unit from units)""")
    record.rows = sql.value(connection, "select count(*) from typed")
    if record.skipped_rows:
        connection.execute(
            f"delete from skipped where {_bad_row_key(batch)} not in (select unit from units)"
        )
        record.skipped_rows = sql.value(connection, "select count(*) from skipped")


def is_empty(batch: Batch) -> bool:
    """Whether a source of orders suddenly gives none, as while its table is being loaded again."""
    assert batch.pull
    has_rows = batch.record.rows or batch.record.skipped_rows
    is_whole = "order_id" in batch.fields and not batch.pull.is_partial
    return is_whole and not has_rows and any(each.rows for each in batch.pulls)


def _lists_all_open(batch: Batch) -> bool:
    return batch.answers.given(open_lists.NAME) == "finished"


def set_aside(batch: Batch, question: Question, orders: str) -> None:
    """Takes these orders out of the pull. Each later pull brings them again, until the answer."""
    batch.open_questions.append(question)
    batch.has_set_aside = True
    batch.connection.execute(f"""
        create table set_aside as from typed semi join ({orders}) using (company_id, order_id);
        delete from typed where row_no in (select row_no from set_aside);
        delete from units where unit in (select {_merge_key(batch)} from set_aside as typed)""")
    batch.record.rows = sql.value(batch.connection, "select count(*) from typed")


def has_changed(batch: Batch) -> bool:
    """Whether `narrow` has left anything to store."""
    return bool(batch.record.replaces or sql.value(batch.connection, "select exists (from units)"))


def is_open_list(batch: Batch) -> bool:
    """Whether orders may vanish from the query when done, which only a whole pull can show."""
    answer = batch.answers.given(open_lists.NAME)
    if answer or "orders" not in batch.tables:
        return answer == "finished"
    is_partial = batch.pull is not None and batch.pull.is_partial
    return not is_partial and open_lists.holds_only_open_orders(batch)


def _merge_key(batch: Batch) -> str:
    return merge_keys.key(batch.dataset, "typed", batch.fields)


def _bad_row(batch: Batch) -> str:
    return f"hash(reason, {sql.listed(f'skipped.{name}' for name in batch.fields)})"


def _bad_row_key(batch: Batch) -> str:
    """SQL for the merge key of a bad row.

    Its date may be unreadable, so unless it has an order it has a key of its own.
    """
    if "order_id" in batch.dataset.merge_key:
        return merge_keys.key(batch.dataset, "skipped", batch.fields)
    return _bad_row(batch)


def _leave_out_cut_days(batch: Batch) -> None:
    if batch.pull and batch.pull.whole_from:
        delete = f"delete from typed where local_day({batch.dataset.dated_by}) < ?"
        batch.connection.execute(delete, [batch.pull.whole_from])


def _hash_keys(batch: Batch) -> None:
    record, import_config = batch.record, batch.record.reading
    stored = [*batch.fields, *record.kept_columns]
    # The same rows mean something else with other words or answers, and days are other days
    # in another zone.
    lists = "finished" if _lists_all_open(batch) else None
    answers = [lists, batch.answers.given(sales_days.NAME)]
    if value_includes.of(import_config) != value_includes.BOTH:
        answers.append(value_includes.of(import_config))
    zone = batch.config.zone if batch.dataset.dated_by else None
    meaning = sql.literal(json.dumps([stored, import_config.words, answers, zone], sort_keys=True))
    bad_rows = ""
    if record.skipped_rows:
        bad_rows = f"union all select {_bad_row_key(batch)}, {_bad_row(batch)} from skipped"
    returns = ""
    if fields := batch.rows.return_fields:
        returns = f"""union all select {_merge_key(batch)}, hash(hash({sql.listed(fields)}))
            from typed_returns as typed"""
    earlier = "select 0::ubigint as unit, 0::ubigint as content, 0 as import_id where false"
    if batch.pulls:
        log, name = batch.log, f"units of {record.source}"
        earlier = rollups.rows(
            batch.connection, log, name, batch.pulls, lambda pull: log.rows(pull, KEY_HASHES)
        )
    batch.connection.execute(f"""
        create table fetched_keys as
        with hashed as (
            select {_merge_key(batch)} as unit, hash(hash({sql.listed(stored)})) as row_hash
                from typed
            {bad_rows} {returns})
        select coalesce(unit, {WHOLE})::ubigint as unit,
            hash({meaning}, sum(row_hash)) as content, {record.import_id} as import_id
        from hashed group by rollup (hashed.unit);

        create table latest_keys as
        from (
            select unit, arg_max(content, import_id) as content, max(import_id) as import_id
            from ({earlier}) group by unit) as pulled
        anti join ({_outdated_keys(batch)}) as files
            on pulled.unit = files.unit and pulled.import_id < files.import_id""")


def _outdated_keys(batch: Batch) -> str:
    """SQL for the merge keys whose values a file has replaced, which the source gives again."""
    found = ["select 0::ubigint as unit, 0 as import_id where false"]
    is_of_orders = batch.dataset.name in OF_ORDERS
    files = merge_keys.outdating_files(batch.others, str(batch.record.source))
    for record in files if is_of_orders else []:
        rows = batch.log.rows(record, record.table)
        found.append(f"select {_merge_key(batch)}, {record.import_id} from ({rows}) as typed")
    return " union all ".join(found)
