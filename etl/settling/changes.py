"""Counts what a file would change, and refuses one whose numbers mean something else."""

from etl import merge_rules
from etl.merge_rules import POSITION, SAME_ORDER
from etl.settling.arrival import Arrival
from warehouse import datasets, sql
from warehouse.datasets import Later
from workspace.errors import Refused

ENOUGH_SHARED = 10


def count(arrival: Arrival, dataset: str) -> tuple[int, int]:
    """How many rows are new, and how many update stored ones."""
    connection, new = arrival.connection, arrival.new(dataset)
    rows = sql.value(connection, f"select count(*) from ({new})")
    if not arrival.holds(dataset):
        return rows, 0
    rule = merge_rules.for_dataset(datasets.get(dataset))
    old = rule.related(arrival.old(dataset), new)
    if dataset == "orders":
        _refuse_other_orders(connection, old, new)
    if dataset == "sales":
        _refuse_other_sales(connection, old, new)
    unseen = sql.value(connection, f"select count(*) from ({rule.unseen(old, new)})")
    return unseen, rows - unseen


def dropped_codes(arrival: Arrival) -> list[str]:
    """The stored rules that would go, because a file of rules is the whole list."""
    dataset = datasets.get(arrival.record.dataset)
    if dataset.later is not Later.IS_THE_LIST:
        return []
    codes: list[str] = sql.value(
        arrival.connection,
        f"""select coalesce(list(code order by arrival), []) from ({arrival.old(dataset.name)})
        where upper(code) not in (select upper(code) from typed)""",
    )
    return codes


def _refuse_other_orders(connection: sql.Connection, old: str, new: str) -> None:
    # An order with another client has been asked about.
    pairs = f"""
        select new.order_id as number,
            local_day(old.order_date) <> local_day(new.order_date) as differs
        from ({new}) as new inner join ({old}) as old on {SAME_ORDER}
        where (old.client_id <> new.client_id) is not true"""
    if found := _mostly_different(connection, pairs, "order"):
        raise Refused(
            f"{found} Keep them apart with --set company_id=NAME, or remove the earlier import if "
            "this file corrects it."
        )


def _refuse_other_sales(connection: sql.Connection, old: str, new: str) -> None:
    def days(rows: str) -> str:
        return f"""select {POSITION}, sale_id, min(local_day(sale_date)) as sold_on
            from ({rows}) where sale_id is not null group by all"""

    pairs = f"""
        select sale_id as number, old.sold_on <> new.sold_on as differs
        from ({days(new)}) as new inner join ({days(old)}) as old using ({POSITION}, sale_id)"""
    if found := _mostly_different(connection, pairs, "sale"):
        raise Refused(f"{found} If that column only counts the rows, add --map sale_id=")


def _mostly_different(connection: sql.Connection, pairs: str, noun: str) -> str | None:
    shared, different, example = sql.row(
        connection,
        f"select count(*), count(*) filter (differs), min(number) filter (differs) from ({pairs})",
    )
    if shared < ENOUGH_SHARED or different <= shared / 2:
        return None
    return (
        f"{different:,} of the {shared:,} {noun} numbers that are already stored, such as "
        f"{example!r}, have another day here, so these look like other {noun}s with the same "
        "numbers."
    )
