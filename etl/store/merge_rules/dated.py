"""What the rules for returns and charges share: an older export does not undo a newer one."""

from typing import ClassVar

from etl.store.merge_rules.rule import Rule
from etl.store.records import Import
from warehouse import sql


class DatedRule(Rule):
    # The fields whose days show the period that an export covers.
    days: ClassVar[tuple[str, ...]]

    def pairs(self, old: str, new: str) -> str:
        """SQL for the `old_arrival` and `new_arrival` of rows that are about the same thing."""
        raise NotImplementedError

    def outdated(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        """SQL for the arrival of each new row that is stored from a newer export.

        An older export has the same fields, begins no later and ends earlier. A file that lies
        within the other's period, or has only one day, is a correction.
        """
        name = self.dataset.name
        fields = set(record.tables[name])
        alike = [each.position for each in earlier if set(each.tables.get(name, [])) == fields]
        if record.source or record.dataset != name or not alike:
            return "select null::bigint as arrival where false"
        return f"""
            select distinct new_arrival as arrival from ({self.pairs(old, new)})
            inner join ({old}) as stored on old_arrival = stored.arrival
            inner join ({self._periods(old)}) as theirs on stored.last_import = theirs.last_import
            inner join ({self._periods(new)}) as own
                on own.first_day <= theirs.first_day and own.last_day < theirs.last_day
            where own.first_day < own.last_day and {sql.is_among("stored.last_import", alike)}"""

    def _periods(self, rows: str) -> str:
        """SQL for each import's first and last day. A day that was still to come is a slip."""
        days = sql.listed(f"local_day({name})" for name in self.days)
        return f"""
            select last_import, min(dated) as first_day, max(dated) as last_day
            from (select *, unnest([{days}]) as dated from ({rows}))
            where dated <= last_added_at::date group by last_import"""
