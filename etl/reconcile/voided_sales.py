"""A sale that is stored, and that a later file shows to be void or cancelled."""

from etl.intake.row_types import IGNORED_ROWS
from etl.reconcile.batch import Batch
from warehouse import sql
from warehouse.catalogue.datasets import POSITION_SQL


def take_back(batch: Batch) -> None:
    """Adds a sale of zero for each ignored row whose sale is stored, so that it is replaced.

    Without that, nothing would replace a product's only sale of a day.
    """
    if not (batch.rows.row_types and "quantity" in batch.fields and batch.holds("sales")):
        return
    # A draft in one system says nothing of another system's sales.
    is_own = sql.is_among(
        "last_import", [each.position for each in batch.of_its_layout(batch.others)]
    )
    same = f"{POSITION_SQL}, on_day" + (", sale_id" if "sale_id" in batch.fields else "")
    batch.connection.execute(f"""
        insert into typed by name
        select * exclude (on_day) replace (0 as quantity)
        from (select *, local_day(sale_date) as on_day from {IGNORED_ROWS} where problem is null)
        semi join (
            select *, local_day(sale_date) as on_day from ({batch.old("sales")})
            where quantity is not null and {is_own}
        ) using ({same})""")
