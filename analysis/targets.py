"""The targets that the selected orders' clients have for a rate. They are never averaged."""

from dataclasses import dataclass

from analysis import scope
from analysis.query_context import QueryContext, Row
from warehouse.metrics import MEASURES
from workspace.plurals import counted


@dataclass(frozen=True)
class Targets:
    # Of the clients that have the rate, and a target for it.
    by_client: dict[str, float]
    # The one target that all the clients have, if they do.
    common: float | None
    # The rows of the clients that are below their own, the furthest first.
    below: list[Row]

    def of_segment(self, dimension: str, row: Row) -> float | None:
        """Returns the target of a row of a report that is split by this dimension."""
        return self.by_client.get(row[dimension]) if dimension == "client_id" else self.common

    def hold_for(self, dimension: str) -> bool:
        """Whether the values of this dimension each have one target."""
        return self.common is not None or (dimension == "client_id" and bool(self.by_client))

    @property
    def standing(self) -> str:
        """Says how many clients are below their own target."""
        if not self.below:
            return "No client is below its own target"
        if len(self.by_client) == 1:
            return "1 client is below its own target"
        verb = "is below its" if len(self.below) == 1 else "are below their"
        return f"{len(self.below):,} of {counted(len(self.by_client), 'client')} {verb} own target"


def of(context: QueryContext, rate: str, with_default: bool = True) -> Targets:
    """Finds the targets that somebody has set, and the default for the leading rate.

    There are none where orders are picked by how they turned out.
    """
    if scope.filters_outcomes(context):
        return Targets({}, None, [])
    is_leading = rate == f"{context.total('otif').get('leading_measure')}_pct"
    column = str(MEASURES[rate].target) if is_leading and with_default else f"given_{rate}"
    rated = [row for row in context.rows("targets") if rate in row]
    by_client = {row["client_id"]: row[column] for row in rated if column in row}
    different = {row.get(column) for row in rated}
    below = [row for row in rated if is_below(row[rate], row.get(column))]
    below.sort(key=lambda row: row[rate] - row[column])
    return Targets(by_client, different.pop() if len(different) == 1 else None, below)


def is_below(reached: float, target: float | None) -> bool:
    return target is not None and _gap(reached, target) < 0


def written(target: float) -> str:
    """Writes a target or a rounded rate, with the second decimal if it has one."""
    return f"{target:.{_decimals(target)}f}%"


def against(reached: float, target: float) -> str:
    """Words a rate's distance, as in `2.0 points below the target of 95.0%`."""
    gap = _gap(reached, target)
    side = f"{points_from(reached, target)} {'below' if gap < 0 else 'above'}"
    return f"{side if gap else 'at'} the target of {written(target)}"


def points_from(reached: float, target: float) -> str:
    return f"{abs(reached - target):.{_decimals(target)}f} points"


def _gap(reached: float, target: float) -> float:
    """The distance from a target, as far as the target's decimals show it."""
    return round(reached - target, _decimals(target))


def _decimals(target: float) -> int:
    return 1 if target == round(target, 1) else 2
