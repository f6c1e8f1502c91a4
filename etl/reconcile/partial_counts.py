"""Warns when a count of one kind of stock replaces the same day's count of another kind.

Keeping both could count units twice, because blocked stock may have been released in between.
"""

from etl.intake.stock.status_words import AVAILABLE, FIELD
from etl.problems import FileWarning, WarningKind
from etl.reconcile.batch import Batch
from warehouse.catalogue.datasets import POSITION_SQL

COUNTS = "stock_snapshot"


def warn_of_lost_stock(batch: Batch) -> None:
    stored_fields = {name for each in batch.others for name in each.tables.get(COUNTS, [])}
    if not stored_fields or FIELD not in {*stored_fields, *batch.fields}:
        return
    columns = f"""{POSITION_SQL}, local_day(snapshot_date) as counted_on, current_stock_qty,
        size_taxonomy_id as size, coalesce({FIELD}, '{AVAILABLE}') as status"""
    lost = batch.connection.execute(f"""
        with new as (select {columns} from ({batch.new(COUNTS)}))
        select status, sum(current_stock_qty)
        from (select {columns} from ({batch.related(COUNTS)})) as old
        where current_stock_qty > 0 and status not in (select status from new) and exists (
            select 1 from new
            where (new.organization_id, new.variant_id, new.shop_id, new.counted_on)
                = (old.organization_id, old.variant_id, old.shop_id, old.counted_on)
                and (new.size <> old.size) is not true)
        group by status order by status""").fetchall()
    if lost:
        units = " and ".join(f"{units:,.10g} {status}" for status, units in lost)
        facts = (
            f"It replaces a count of the same day that had {units}, and has no such stock itself. "
            "If each file is a part of one count, put their rows into one file and add that."
        )
        batch.record.notes.append(FileWarning(WarningKind.CHANGES_STORED, facts))
