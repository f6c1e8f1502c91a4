"""The rule for events, and when two of them are the same."""

from etl.store.merge_rules.fields import UpdateFields
from etl.store.merge_rules.rule import SAME_ORDER
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import EVENT_DETAILS

SAME_EVENT_ID = f"{SAME_ORDER} and old.event_id = new.event_id"


class UpdateEvents(UpdateFields):
    """Events are updated by their number or, without one, by the fields that both files have."""

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        field_sets = {frozenset(each.tables[self.dataset.name]) for each in [*earlier, record]}
        # With kept columns, or one that was deleted, events can be alike in all their fields.
        may_be_alike = any(each.kept_columns or each.revision for each in [*earlier, record])
        if len(field_sets) > 1 or may_be_alike:
            return self._joined(
                old, _with_partners(old, new), "old.arrival = new.partner", record, earlier
            )
        # Of an event that is exported with its number and without, the numbered copy stays.
        staying, added = (
            _unless_numbered("old", old, "new", new),
            _unless_numbered("new", new, "old", old),
        )
        return self._joined(staying, added, self._same_key(), record, earlier)

    def vanished(self, old: str, new: str, record: Import) -> str:
        # A query for the last so many days loses an order's first events, which still happened.
        start = sql.literal(record.first_event_at or "infinity")
        return f"""from ({super().vanished(old, new, record)})
            where instant(event_ts) >= {start}::timestamptz"""

    def unseen(self, old: str, new: str) -> str:
        unnumbered = "(old.event_id is null or new.event_id is null)"
        return f"""select new.* from (
            select new.* from ({new}) as new anti join ({old}) as old on {SAME_EVENT_ID}
        ) as new anti join ({old}) as old on {_same_event()} and {unnumbered}"""


def _same_event() -> str:
    details_agree = " and ".join(
        f"""(old.{name} is not distinct from new.{name}
            or old.{name}_import is null or new.{name}_import is null)"""
        for name in EVENT_DETAILS
    )
    return f"""{SAME_ORDER} and instant(old.event_ts) = instant(new.event_ts)
        and old.state = new.state and {details_agree}"""


def _unless_numbered(side: str, rows: str, other_side: str, others: str) -> str:
    return f"""
        select * from ({rows}) where event_id is not null
        union all
        select {side}.* from (from ({rows}) where event_id is null) as {side}
        anti join (from ({others}) where event_id is not null) as {other_side} on {_same_event()}"""


def _with_partners(old: str, new: str) -> str:
    """Gives each new event the old one that it is. Of several that agree, first goes with first."""
    return f"""
        select * from ({new}) left join (
            select new.arrival, old.arrival as partner
            from ({old}) as old inner join ({new}) as new on {SAME_EVENT_ID}
            union all
            select new.arrival, old.arrival as partner
            from (
                select old.* from ({old}) as old anti join ({new}) as new on {SAME_EVENT_ID}
            ) as old inner join (
                select new.* from ({new}) as new anti join ({old}) as old on {SAME_EVENT_ID}
            ) as new on {_same_event()} and (old.event_id is null or new.event_id is null)
            qualify row_number() over (partition by new.arrival order by old.arrival)
                = row_number() over (partition by old.arrival order by new.arrival)
        ) using (arrival)"""
