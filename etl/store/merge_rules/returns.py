"""The rule for returns, which have a number or are known by their order, product and day."""

from collections.abc import Collection

from etl.store import merge_columns
from etl.store.merge_rules.rule import Rule
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import ORDER

AMOUNT = "refunded_amount"
# A row with one of these says more about a return than a file without a column for it can.
DETAILS = ("variant_id", "quantity")
CLIENT = "coalesce(old.client_id, new.client_id)"
# What either row lacks is not compared. Returns among orders are set against those in files of
# returns only in stg_returns, as the two seldom give a return the same date.
SAME_RETURN = f"""old.order_id = new.order_id and old.is_among_orders = new.is_among_orders
    and home_company(old.company_id, {CLIENT}) = home_company(new.company_id, {CLIENT})
    and coalesce(old.client_id = new.client_id, true)
    and coalesce(old.variant_id = new.variant_id, true)
    and coalesce(
        old.return_id = new.return_id,
        local_day(old.return_date) = local_day(new.return_date),
        true)"""


class ReplaceReturns(Rule):
    """New rows take the place of their return's old ones, and keep what they leave empty.

    A file with less detail, such as a list of refunds without products, updates the old rows.
    """

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        mapped = record.tables[self.dataset.name]
        others = [n for n in merge_columns.fields(self.dataset) if n not in (*ORDER, *DETAILS)]
        given = [name for name in others if name in mapped]
        kept = [name for name in others if name != AMOUNT or name not in mapped]
        says_more = sql.any_of(f"{name} is not null" for name in DETAILS if name not in mapped)
        detailed = f"from ({old}) where {says_more}"
        plain = f"from ({old}) where not ({says_more})"
        return f"""
            {_filled(detailed, new, given, overwrites=True)}
            union all by name
            {self.unseen(old=new, new=plain)}
            union all by name
            {_filled(self.unseen(detailed, new), plain, kept, overwrites=False)}"""

    def vanished(self, old: str, new: str, record: Import) -> str:
        return f"""from ({super().vanished(old, new, record)})
            where batch = {sql.literal(merge_columns.batch(record))}"""

    def _overlap(self) -> str:
        return SAME_RETURN


def _filled(rows: str, others: str, names: Collection[str], overwrites: bool) -> str:
    """SQL for `rows`, with the values that `others` have for the same return in these fields."""
    if not names:
        return rows
    # An amount goes to one row only, so that it counts once.
    values = sql.listed(
        f"sum({name}) filter (is_first)::decimal(18, 6) as {name}"
        if name == AMOUNT
        else f"max({name}) as {name}"
        for name in names
    )
    first, second = ("found", "own") if overwrites else ("own", "found")
    taken = sql.listed(
        f"if(has_amount, found.{name}, own.{name}) as {name}"
        if name == AMOUNT
        else f"coalesce({first}.{name}, {second}.{name}) as {name}"
        for name in names
    )
    return f"""
        select own.* replace ({taken}) from ({rows}) as own
        left join (
            select own_arrival, count({AMOUNT}) > 0 as has_amount, {values}
            from (
                select new.*, old.arrival as own_arrival,
                    old.arrival = min(old.arrival) over (partition by new.arrival) as is_first
                from ({rows}) as old inner join ({others}) as new on {SAME_RETURN})
            group by own_arrival
        ) as found on own.arrival = own_arrival"""
