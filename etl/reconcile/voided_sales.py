"""A sale or an order that is stored, and that a later file shows to be none."""

from etl.intake.row_types import IGNORED_ROWS, RETURNED_ROWS
from etl.problems import WarningKind
from etl.reconcile.batch import Batch
from warehouse import sql
from warehouse.catalogue.datasets import POSITION_SQL
from workspace.plurals import counted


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


def warn_of_orders(batch: Batch) -> None:
    """Names the stored orders that the file has only as returns or as rows to ignore."""
    if not (batch.rows.row_types and batch.dataset.name == "orders" and batch.holds("orders")):
        return
    # A later refund or fee carries its order's number too, but has a day of its own.
    day = "local_day(order_date)" if "order_date" in batch.fields else "null"
    columns = f"company_id, order_id, {day}"
    others = f"""select {columns} from (from {IGNORED_ROWS} union all from {RETURNED_ROWS})
        anti join typed using (company_id, order_id)"""
    if not sql.value(batch.connection, f"select exists ({others})"):
        return
    count, example = sql.row(
        batch.connection,
        f"""select count(*), min(order_id)
        from ({others} intersect select {columns} from ({batch.old("orders")}))""",
    )
    if count:
        batch.record.warn(
            WarningKind.ROW_TYPES,
            f"Still counted, although this file has them as no sale: "
            f"{counted(count, 'stored order')}, such as {example}. Remove the import that brought "
            "them, or add them with the status Cancelled.",
        )
