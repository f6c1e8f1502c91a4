"""Stores of an export only what differs from an earlier one, so that daily ones do not pile up.

It goes by merge key, such as an order, as only within one does the order of rows
matter. Nothing but the log knows of this: to all else, each import has all its rows.
"""

from etl.reconcile.batch import Batch
from etl.store import merge_keys
from etl.store.records import DROPPED, Import
from warehouse import sql
from warehouse.catalogue import datasets
from workspace.home import FORMAT_VERSION

# Fewer take less space than the list of dropped rows would.
FEWEST_ROWS = 200
# Clients may take turns with one layout, so the last export may be another's.
MOST_TRIED = 50
# Past either, an export is stored whole again. That bounds the time to read it, and what one
# damaged file can take with it.
LONGEST_CHAIN, MOST_TIMES_ITS_ROWS = 100, 10


def tables_to_store(batch: Batch, counts: dict[str, tuple[int, int]]) -> dict[str, str]:
    """SQL for each file of rows. `counts` are each table's new and updating rows."""
    whole = {name: rows for name, (_, rows) in batch.tables.items()}
    rows = sum(new + updating for new, updating in counts.values())
    if 2 * sum(updating for _, updating in counts.values()) < rows or rows < FEWEST_ROWS:
        return whole
    # A new day's count repeats no earlier one, although it has the same products.
    if not counts[next(iter(whole))][1]:
        return whole
    earlier = next((each for each in _candidates(batch) if _overlaps(batch, each)), None)
    if earlier is None:
        return whole
    chain = batch.log.chain(earlier)
    stored = {
        name: sql.read_parquet(*(batch.log.table(each, name) for each in chain)) for name in whole
    }
    held = sum(sql.value(batch.connection, f"select count(*) {each}") for each in stored.values())
    if len(chain) >= LONGEST_CHAIN or held > MOST_TIMES_ITS_ROWS * rows:
        return whole
    if 2 * sum(_find_shared_keys(batch, earlier, name) for name in whole) < rows:
        return whole

    batch.record.builds_on = earlier.import_id
    differences = {}
    for name in whole:
        last_row_no = sql.value(batch.connection, f"select max(row_no) {stored[name]}") or 0
        differences[name] = f"""
            select * replace ({last_row_no} + row_number() over (order by row_no) as row_no)
            from ({_unshared(batch, name, whole[name])})"""
        gone = _unshared(batch, name, batch.log.rows(earlier, name))
        differences[DROPPED + name] = f"select row_no from ({gone}) order by row_no"
    return differences


def _candidates(batch: Batch) -> list[Import]:
    """Lists the imports that this one could build on, the latest first."""
    record = batch.record
    # A pull holds only changes anyway, and every list of open orders is read at each refresh.
    if record.source or record.lists_all_open or not batch.dataset.merge_key:
        return []
    alike = [
        each
        for each in batch.others
        if (each.version, each.tables, each.kept_columns)
        == (FORMAT_VERSION, record.tables, record.kept_columns)
    ]
    return sorted(alike, key=lambda each: each.import_id, reverse=True)[:MOST_TRIED]


def _overlaps(batch: Batch, earlier: Import) -> bool:
    """Whether an import has the same columns, and a good share of the file's merge keys."""
    connection = batch.connection
    for name, (_, ours) in batch.tables.items():
        shapes = [connection.sql(rows) for rows in (ours, batch.log.rows(earlier, name))]
        if (shapes[0].columns, shapes[0].types) != (shapes[1].columns, shapes[1].types):
            return False
    name, (_, ours) = next(iter(batch.tables.items()))
    merge_key = _merge_key(batch, name)
    share = sql.value(
        connection,
        f"""select avg(({merge_key} in (
            select {merge_key} from ({batch.log.rows(earlier, name)}) as given))::integer)
        from ({ours}) as given""",
    )
    return bool(share and share >= 0.5)


def _merge_key(batch: Batch, table: str) -> str:
    return merge_keys.key(datasets.MERGED[table], "given", batch.tables[table][0])


def _find_shared_keys(batch: Batch, earlier: Import, table: str) -> int:
    """Makes the table `shared_TABLE` of the keys that are alike in both, and counts their rows."""
    connection, ours = batch.connection, batch.tables[table][1]
    columns = [f"given.{name}" for name in connection.sql(ours).columns if name != "row_no"]
    has_sequence = table in ("order_lines", "order_events")
    place = "row_number() over (partition by merge_key order by row_no)" if has_sequence else "0"

    def contents(rows: str) -> str:
        return f"""
            select merge_key, count(*) as row_count, sum(hash(hash(row_hash, place))) as content
            from (
                select {_merge_key(batch, table)} as merge_key, hash({sql.listed(columns)})
                    as row_hash,
                    {place} as place
                from ({rows}) as given)
            group by merge_key"""

    connection.execute(f"""create table shared_{table} as
        from ({contents(ours)}) intersect from ({contents(batch.log.rows(earlier, table))})""")
    return int(sql.value(connection, f"select coalesce(sum(row_count), 0) from shared_{table}"))


def _unshared(batch: Batch, table: str, rows: str) -> str:
    return f"""select given.* from ({rows}) as given
        anti join shared_{table} on {_merge_key(batch, table)} = shared_{table}.merge_key"""
