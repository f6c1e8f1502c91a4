"""Adds to a pull's sales what it takes to make each of its days right."""

from etl.reconcile.batch import Batch
from warehouse import sql
from warehouse.catalogue.datasets import POSITION_SQL


def complete(batch: Batch) -> None:
    if not (batch.pull and batch.pulls):
        return
    is_own = sql.is_among("last_import", [each.position for each in batch.pulls])
    own = f"from ({batch.old('sales')}) where {is_own}"
    if not batch.pull.is_partial:
        _keep_start_of_first_day(batch, own)
    if "quantity" in batch.fields:
        _void_missing_days(batch, own)


def _keep_start_of_first_day(batch: Batch, own: str) -> None:
    """Adds the stored sales from before the pull's first one on the same day.

    A query for the last so many hours cuts its first day.
    """
    is_missing = "true"
    if "sale_id" in batch.fields:
        is_missing = "not exists (from typed where typed.sale_id = own.sale_id)"
    earlier = f"""from ({own}) as own where {is_missing}
        and instant(sale_date) < (select min(instant(sale_date)) from typed)
        and local_day(sale_date) = (select min(local_day(sale_date)) from typed)"""
    _insert(batch, earlier)


def _void_missing_days(batch: Batch, own: str) -> None:
    """Adds a sale of zero for each stored day that the pull no longer has.

    A position's only sale of a day may have been deleted or moved. Nothing would replace it.
    """
    assert batch.pull
    first_day = "(select min(local_day(sale_date)) from typed)"
    if batch.pull.whole_from:
        first_day = f"date '{batch.pull.whole_from}'"
    missing = f"""
        select * replace (0 as quantity, null as in_stock)
        from (select *, local_day(sale_date) as on_day from ({own}) where quantity is not null)
        semi join typed using (organization_id, shop_id)
        anti join (select {POSITION_SQL}, local_day(sale_date) as on_day from typed)
            using ({POSITION_SQL}, on_day)
        where on_day >= {first_day}"""
    _insert(batch, missing)


def _insert(batch: Batch, stored_rows: str) -> None:
    batch.connection.execute(f"""
        insert into typed by name
        select (select max(row_no) from typed) + row_number() over (order by arrival) as row_no,
            {sql.listed(batch.fields)}
        from ({stored_rows})""")
