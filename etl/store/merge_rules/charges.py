"""The rule for charges, which have a number or are known by their order, reason and day."""

from etl.store import merge_columns
from etl.store.merge_rules.dated import DatedRule
from etl.store.records import Import
from warehouse import sql

# Where a row names no client, only the company keeps two clients' charges apart.
_SAME_OWNER = """if(
    old.client_id is null or new.client_id is null,
    old.company_id = new.company_id,
    old.client_id = new.client_id
    and home_company(old.company_id, old.client_id) = home_company(new.company_id, new.client_id)
)"""
# What either row lacks is not compared.
_SAME_DAY = "coalesce(local_day(old.charge_date) = local_day(new.charge_date), true)"
_SAME_REASON = "coalesce(lower(old.charge_reason) = lower(new.charge_reason), true)"
# A reversal often carries the number of its charge, and one charge may be paid back in parts.
_SAME_CHARGE = f"""old.order_id = new.order_id and {_SAME_OWNER}
    and (old.amount < 0) = (new.amount < 0) and (new.amount >= 0 or {_SAME_DAY})
    and coalesce(old.charge_id = new.charge_id, {_SAME_DAY} and {_SAME_REASON})"""
# Two customers may both number their charges from 1, so the number alone does not show a move.
_MOVED_TO_ANOTHER_ORDER = f"""old.charge_id = new.charge_id and old.amount = new.amount
    and local_day(old.charge_date) = local_day(new.charge_date) and {_SAME_OWNER}"""


class ReplaceCharges(DatedRule):
    """New rows take the place of their charge's old ones. Rows within one file add up."""

    days = ("charge_date",)

    def pairs(self, old: str, new: str) -> str:
        return " union all ".join(
            f"""select old.arrival as old_arrival, new.arrival as new_arrival
            from ({old}) as old inner join ({new}) as new on {condition}"""
            for condition in (_SAME_CHARGE, _MOVED_TO_ANOTHER_ORDER)
        )

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        outdated = self.outdated(old, new, record, earlier)
        new = f"select * from ({new}) anti join ({outdated}) using (arrival)"
        staying = f"select old.* from ({old}) as old anti join ({new}) as new on {_SAME_CHARGE}"
        # A pull holds only the orders that have changed, and one number may cover several orders.
        if not record.source:
            staying = f"""select old.* from ({staying}) as old
                anti join ({new}) as new on {_MOVED_TO_ANOTHER_ORDER}"""
        return f"{staying} union all by name {new}"

    def _overlap(self) -> str:
        return _SAME_CHARGE

    def related(self, old: str, new: str) -> str:
        return f"""from ({old}) where order_id in (select order_id from ({new}))
            or charge_id in (select charge_id from ({new}))"""

    def vanished(self, old: str, new: str, record: Import) -> str:
        return f"from ({old}) where batch = {sql.literal(merge_columns.batch(record))}"
