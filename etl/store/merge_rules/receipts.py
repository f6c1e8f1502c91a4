"""The rule for receipts, of which a line may have several."""

from etl.store.merge_rules.rule import SAME_ORDER, Rule
from etl.store.records import Import
from warehouse import sql

SAME_GOODS = f"""{SAME_ORDER}
    and coalesce(old.variant_id = new.variant_id, old.line_id = new.line_id, true)"""
ARE_BOTH_UNDATED = """old.delivered_date is null
    and (old.delivered_date_import is null) = (new.delivered_date_import is null)"""


class ReplaceReceipts(Rule):
    """A file has all receipts of its orders' products between its first arrival and its last.

    So overlapping exports count nothing twice, and a later one corrects a date.
    """

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        is_covered = "false"
        if record.received_between:
            first, last = (f"timestamp {sql.literal(each)}" for each in record.received_between)
            is_covered = f"""not is_past({first}, old.delivered_date.wall)
                and not is_past(old.delivered_date.wall, {last})"""
        return f"""
            select old.* from ({old}) as old anti join ({new}) as new
                on {SAME_GOODS} and coalesce({is_covered} or ({ARE_BOTH_UNDATED}), false)
            union all by name {new}"""

    def _overlap(self) -> str:
        return f"{SAME_GOODS} and old.delivered_date is not distinct from new.delivered_date"
