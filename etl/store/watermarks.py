"""How current a file is: the time of the latest thing that happened in it."""

from collections.abc import Mapping, Sequence

from etl.store import import_stats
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
    layout_of: Mapping[int, int],
) -> Watermarks:
    """The watermarks of a file with these tables, and of some stored imports.

    An outlier date is none. It is told by the other files of the same layout and clients.
    """
    models = sql_files.models()
    numbering = import_stats.numbering([*stored, record], layout_of)
    # The limits come from staging's own model. Here a feed is the files of one layout that share a
    # client with this one, or those that do not.
    found = connection.execute(f"""
        with stg_imports as materialized (
            select * replace (import_id as import_no) from (
                from ({import_stats.recorded(connection, log, zone)})
                where import_id <> {record.import_id}
                union all by name
                from ({import_stats.query(record, tables)}))
            inner join ({numbering}) using (import_id)),
        own as (
            select clients as own_clients from stg_imports where import_id = {record.import_id}),
        stg_feed_imports as (
            select import_no,
                dense_rank() over (order by layout, list_has_any(clients, own_clients)) as feed_no
            from stg_imports cross join own),
        stg_import_times as ({models["stg_import_times"].text}),
        stg_outlier_limits as ({models["stg_outlier_limits"].text})
        select import_no, epoch(max(moment)) from stg_import_times
        inner join stg_feed_imports using (import_no)
        left join stg_outlier_limits using (feed_no)
        where (moment > outlier_after) is not true group by import_no""").fetchall()
    return {each.import_id: NO_WATERMARK for each in [*stored, record]} | dict(found)
