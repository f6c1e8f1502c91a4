"""Compares a new layout's columns with the numbers of the orders that are stored."""

from functools import cached_property

from etl.intake.suggest.suggestion import Suggestion
from etl.readers.cells import Cells
from etl.store.log import Log
from etl.store.order_keys import Keys
from warehouse import sql
from workspace.directions import Direction

MOSTLY = 0.5
# A quantity or a line's number is among the stored numbers by chance.
SHORT_NUMBER = r"\d{1,3}"


class StoredNumbers:
    def __init__(self, log: Log, cells: Cells, direction: Direction) -> None:
        self._log, self._cells, self._direction = log, cells, direction

    def share(self, column: str | None) -> float:
        """The share of a column's values that are numbers of stored orders."""
        return self._shares.get(self._cells.column(column), 0) if column else 0

    def find_order_number(self, found: Suggestion) -> None:
        """Proposes the column that has stored numbers, unless a sure name points to another."""
        taken = found.column("order_id")
        if "order_id" in found.given or (taken and "order_id" not in found.unsure):
            return
        free = [
            column
            for column in found.profile.header
            if found.field_of(column) in (None, *found.close) and self.share(column) >= MOSTLY
            if not found.profile.matches(column, SHORT_NUMBER)
        ]
        if free and not self.share(taken):
            best = max(free, key=self.share)
            found.drop(str(found.field_of(best)))
            found.drop("order_id")
            found.propose("order_id", best, "It holds the numbers of stored orders.")

    @cached_property
    def _shares(self) -> dict[str, float]:
        with self._log.workspace.data_lock:
            keys = Keys.of(self._log, self._log.imports(), self._direction)
            if not keys.placements:
                return {}
            found = self._cells.connection.execute(f"""
                select name, avg((usual_spelling(cell) in (
                    select order_id from ({keys.rows(keys.partitions)})))::integer)
                from (
                    select distinct name, cell
                    from (select {sql.listed(self._cells.columns)} from profiled)
                        unpivot (cell for name in (columns(*))))
                group by name""")
            return dict(found.fetchall())
