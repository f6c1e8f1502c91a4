"""The rule for receipts, of which a line may have several."""

from etl.store.merge_rules.rule import SAME_ORDER, Rule
from etl.store.records import Import
from warehouse import sql

SAME_GOODS = f"""{SAME_ORDER}
    and coalesce(old.variant_id = new.variant_id, old.line_id = new.line_id, true)"""
ARE_BOTH_UNDATED = """old.delivered_date is null
    and (old.delivered_date_import is null) = (new.delivered_date_import is null)"""
# A file takes the place of stored receipts only in those of these that it has a column for.
FACTS = ("units_picked", "put_away_at")


class ReplaceReceipts(Rule):
    """A file has all receipts of its orders' products between its first arrival and its last.

    So overlapping exports count nothing twice, and a later one corrects a date. Where two files
    cover the same time, the one that reaches further has the last word, whichever came first.
    """

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        newer = _more_current(record, earlier)
        is_newer = sql.is_among("old.last_import", [each.position for each in newer])
        is_covered_by_newer = sql.any_of(
            f"(old.last_import = {each.position} and {_is_covered('new', each)})" for each in newer
        )
        is_outdated = f"{SAME_GOODS} and {is_covered_by_newer} and {_has_all_facts('old', 'new')}"
        is_replaced = f"""{SAME_GOODS} and not {is_newer}
            and ({_is_covered("old", record)} or ({ARE_BOTH_UNDATED}))"""
        arriving = f"select new.* from ({new}) as new anti join ({old}) as old on {is_outdated}"
        given = [name for name in FACTS if name in record.tables[self.dataset.name]]
        emptied = sql.listed(f"if(is_replaced, null, {name}) as {name}" for name in given)
        still_tells = sql.any_of(f"{name} is not null" for name in FACTS if name not in given)
        return f"""
            select * exclude (is_replaced) {f"replace ({emptied})" if emptied else ""}
            from (
                select old.*, exists (from ({new}) as new where {is_replaced}) as is_replaced
                from ({old}) as old)
            where not is_replaced or {still_tells}
            union all by name {arriving}"""

    def _overlap(self) -> str:
        return f"{SAME_GOODS} and old.delivered_date is not distinct from new.delivered_date"


def _more_current(record: Import, earlier: list[Import]) -> list[Import]:
    """The earlier files whose receipts overlap this one's, and end later."""
    is_undone = record.reading.answers.get("behind") == "undo"
    if not record.received_between or record.source or is_undone:
        return []
    _, last = record.received_between
    return [
        each
        for each in earlier
        if each.received_between and each.received_between[0] <= last < each.received_between[1]
    ]


def _is_covered(side: str, record: Import) -> str:
    """SQL for whether a receipt arrived within the time that an import covers."""
    if not record.received_between:
        return "false"
    first, last = (f"timestamp {sql.literal(each)}" for each in record.received_between)
    arrived = f"{side}.delivered_date.wall"
    return f"coalesce(not is_past({first}, {arrived}) and not is_past({arrived}, {last}), false)"


def _has_all_facts(side: str, other: str) -> str:
    return sql.all_of(
        f"({side}.{name}_import is not null or {other}.{name}_import is null)" for name in FACTS
    )
