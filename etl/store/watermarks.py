"""How current a file is: the time of the latest thing that happened in it."""

from collections.abc import Sequence

from etl.store import outlines
from etl.store.log import Log, Tables
from etl.store.records import Import
from warehouse import sql, sql_files

# Seconds since 1970 by the import's number.
Watermarks = dict[int, float]
# That of a file without times.
NO_WATERMARK = float("-inf")


def of(
    connection: sql.Connection,
    log: Log,
    zone: str,
    record: Import,
    tables: Tables,
    stored: Sequence[Import],
    layout_of: dict[int, int],
) -> Watermarks:
    """The watermarks of a file with these tables, and of some stored imports.

    A stray date is none. It is told by the other files of the same layout and clients.
    """
    models = sql_files.models()
    layouts = sql.listed(
        f"({each.import_id}, {layout_of[each.import_id]})" for each in [*stored, record]
    )
    found = connection.execute(f"""
        with stg_imports as materialized (
            select *, import_id as import_no from (
                {outlines.stored(connection, log, stored, zone)}
                union all by name
                from ({outlines.query(record.import_id, tables, record.added_at)}))),
        own as (select clients as own_clients from stg_imports where import_id = {record.import_id}),
        stg_feed_imports as (
            select import_no, 2 * layout + list_has_any(clients, own_clients)::integer as feed_no
            from stg_imports
            inner join (values {layouts}) as layouts (import_no, layout) using (import_no)
            cross join own),
        stg_import_times as ({models["stg_import_times"].text}),
        stg_stray_limits as ({models["stg_stray_limits"].text})
        select import_no, epoch(max(moment)) from stg_import_times
        inner join stg_feed_imports using (import_no)
        left join stg_stray_limits using (feed_no)
        where (moment > stray_after) is not true group by import_no""").fetchall()
    return {each.import_id: NO_WATERMARK for each in [*stored, record]} | dict(found)
