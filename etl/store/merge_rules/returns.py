"""The rule for returns, which have a number or are known by their order, product and day."""

from collections.abc import Collection

from etl.store import merge_columns
from etl.store.merge_rules.dated import DatedRule
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import ORDER

AMOUNT = "refunded_amount"
# A row with one of these says more about a return than a file without a column for it can.
DETAILS = ("variant_id", "quantity")
CLIENT = "coalesce(old.client_id, new.client_id)"


class ReplaceReturns(DatedRule):
    """New rows take the place of their return's old ones, and keep what they leave empty.

    A file with less detail, such as a list of refunds without products, updates the old rows.
    """

    days = ("return_date", "processed_at")

    def pairs(self, old: str, new: str) -> str:
        return _pairs(old, new)

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        mapped = record.tables[self.dataset.name]
        others = [n for n in merge_columns.fields(self.dataset) if n not in (*ORDER, *DETAILS)]
        given = [name for name in others if name in mapped]
        says_more = sql.any_of(f"{name} is not null" for name in DETAILS if name not in mapped)
        return f"""from (
            with old_rows as ({old}),
            all_new_rows as ({new}),
            new_rows as (from all_new_rows anti join (
                {self.outdated("from old_rows", "from all_new_rows", record, earlier)}
            ) using (arrival)),
            pairs as materialized ({_pairs("from old_rows", "from new_rows")}),
            detailed as (from old_rows where {says_more}),
            plain as (from old_rows where not {says_more}),
            updates as (
                select old_arrival as own_arrival, new_arrival as other_arrival
                from pairs semi join detailed on old_arrival = arrival where is_same_product),
            replacing as (from new_rows anti join updates on arrival = other_arrival),
            -- A corrected product takes over from the one that its return no longer has.
            successions as (
                select new_arrival as own_arrival, old_arrival as other_arrival
                from pairs semi join replacing on new_arrival = arrival
                qualify is_same_product or not (
                    bool_or(is_same_product) over (partition by old_arrival)
                    or bool_or(is_same_product) over (partition by new_arrival)))
            {_filled("detailed", "new_rows", "updates", given, overwrites=True)}
            union all by name
            from plain anti join pairs on arrival = old_arrival
            union all by name
            {_filled("replacing", "plain", "successions", others, overwrites=False)})"""

    def unseen(self, old: str, new: str) -> str:
        return f"from ({new}) anti join ({_pairs(old, new)}) on arrival = new_arrival"

    def vanished(self, old: str, new: str, record: Import) -> str:
        return f"""from ({super().vanished(old, new, record)})
            where batch = {sql.literal(merge_columns.batch(record))}"""


def _pairs(old: str, new: str) -> str:
    """SQL for each old and new row that are of the same return.

    What either row lacks is not compared. Returns among orders are set against those in files of
    returns only in stg_returns, as the two seldom give a return the same date.
    """
    return f"""
        select old.arrival as old_arrival, new.arrival as new_arrival,
            coalesce(old.variant_id = new.variant_id, true) as is_same_product
        from ({_with_keys(old)}) as old inner join ({_with_keys(new)}) as new
            on old.order_id = new.order_id and old.is_among_orders = new.is_among_orders
            and old.has = new.other_has and old.other_has = new.has and old.known_by = new.known_by
        where home_company(old.company_id, {CLIENT}) = home_company(new.company_id, {CLIENT})
            and coalesce(old.client_id = new.client_id, true)
            and (is_same_product or (old.has.number and new.has.number))"""


def _with_keys(rows: str) -> str:
    """SQL for each row, with what it is known by to a row with or without a number and a day.

    That lets rows be joined by equality, which stays quick where thousands share an order number.
    """
    return f"""
        select arrival, company_id, order_id, client_id, variant_id, is_among_orders,
            struct_pack(number := return_id is not null, dated := return_date is not null) as has,
            struct_pack(number := other_number, dated := other_dated) as other_has,
            coalesce(
                if(other_number, return_id, null),
                if(other_dated, local_day(return_date)::varchar, null),
                '') as known_by
        from ({rows})
        cross join (values (true), (false)) as numbers (other_number)
        cross join (values (true), (false)) as days (other_dated)"""


def _filled(rows: str, others: str, links: str, names: Collection[str], overwrites: bool) -> str:
    """SQL for the table `rows`, with the values that their linked `others` have in these fields."""
    if not names:
        return f"from {rows}"
    # An amount goes to one row only, so that it counts once.
    takes_amount = "is_first" if overwrites else "is_first and not is_restated"
    values = sql.listed(
        f"sum({name}) filter ({takes_amount})::decimal(18, 6) as {name}"
        if name == AMOUNT
        else f"max({name}) as {name}"
        for name in names
    )
    first, second = ("found", "own") if overwrites else ("own", "found")
    taken = sql.listed(
        f"if(has_amount, found.{name}, own.{name}) as {name}"
        if name == AMOUNT and overwrites
        else f"coalesce({first}.{name}, {second}.{name}) as {name}"
        for name in names
    )
    return f"""
        select own.* replace ({taken}) from {rows} as own
        left join (
            select own_arrival, count({AMOUNT}) > 0 as has_amount, {values}
            from (
                select other.*, own_arrival,
                    own_arrival = min(own_arrival) over same_other as is_first,
                    count(own.{AMOUNT}) over same_other > 0 as is_restated
                from {links}
                inner join {rows} as own on own_arrival = own.arrival
                inner join {others} as other on other_arrival = other.arrival
                window same_other as (partition by other_arrival))
            group by own_arrival
        ) as found on own.arrival = own_arrival"""
