"""Where a report finds a column: in its fact view, or in a model that is joined only if needed."""

from collections.abc import Mapping, Sequence

from warehouse import filter_values, own_amounts, sql
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import POSITION
from warehouse.gateway import Gateway
from warehouse.metrics.dimensions import (
    CHANNELS,
    OPEN_ORDERS,
    ORDERS,
    PASSES_THROUGH,
    PRODUCTS,
    ROWS_OF_ORDERS,
    UNKNOWN,
    Dimension,
    Level,
)
from warehouse.reports.kinds import Report

# Before a filter's name, it means the report's own column even if the user has kept one so named.
# It also gives a second filter on steps, which holds beside the first.
OWN = "report."


class DimensionSql:
    """Writes the columns, filters and joins for a report's dimensions.

    The report's rows are `facts`. Ask for `joins` last, as columns and filters add to them.
    """

    def __init__(self, gateway: Gateway, report: Report) -> None:
        self._gateway, self._report = gateway, report
        self._joins: dict[str, str] = {}
        # The filters' values, which go in as variables.
        self.values: dict[str, object] = {}

    @property
    def joins(self) -> str:
        return " ".join(self._joins.values())

    def column(self, name: str) -> str:
        is_shared = name in self._gateway.dimensions and name not in self._report.own_columns
        return self._shared(name) if is_shared else self._own(name)

    def borrowed(self) -> list[str]:
        """The columns that the report's SQL names, and that its fact view gets from joins."""
        names = filter(self._report.fact.join_for, self._report.words)
        return [f"{self._own(name)} as {name}" for name in names]

    def amounts(self) -> dict[str, str]:
        """The user's own amounts of each row's order, each with its currency."""
        columns = own_amounts.totals(self._gateway)
        if columns:
            self._joins[kept.AMOUNTS_MART] = f"""left join ({own_amounts.by_order(columns)})
                as {kept.AMOUNTS_MART} on facts.order_key = {kept.AMOUNTS_MART}.order_key"""
        return {name: f"{kept.AMOUNTS_MART}.{sql.identifier(name)}" for name in columns}

    def _own(self, name: str) -> str:
        join = self._report.fact.join_for(name)
        if not join:
            return f"facts.{name}"
        return f"{self._joined(join.kind, join.model, *join.keys)}.{name}"

    def _shared(self, name: str) -> str:
        dimension, level = self._gateway.dimensions[name], self._report.level
        if not dimension.is_kept and level is Level.POSITION:
            return f"facts.{name}"
        if Level.ORDER in dimension.levels and dimension.source in (ORDERS, CHANNELS):
            if own := self._report.fact.known_without_order.split():
                of_order = f"{self._joined('left', dimension.source, 'order_key')}.{name}"
                of_row = f"facts.{name}" if name in own else "null"
                return f"coalesce({of_order}, {of_row}, '{UNKNOWN}')"
            is_open = dimension.source == ORDERS and self._report.fact.is_of_open_orders
            mart = OPEN_ORDERS if is_open else dimension.source
            return f"{self._joined('inner', mart, 'order_key')}.{name}"
        return f"coalesce({self._nullable(dimension)}, '{UNKNOWN}')"

    def _nullable(self, dimension: Dimension) -> str:
        stored, level = kept.column_of(dimension), self._report.level
        if level is Level.POSITION:
            return f"{self._joined('left', kept.POSITIONS_MART, *POSITION)}.{stored}"
        if Level.PRODUCT in dimension.levels:
            return f"{self._joined('left', PRODUCTS, 'client_id', 'variant_id')}.{stored}"
        if Level.ORDER not in dimension.levels:
            return f"facts.{stored}"
        of_order = f"{self._joined('left', dimension.source, 'order_key')}.{stored}"
        is_its_own = level in ROWS_OF_ORDERS and level in dimension.levels
        if is_its_own and filter_values.is_mixed(self._gateway, dimension.name):
            return f"coalesce(facts.{stored}, {of_order})"
        return of_order

    def conditions(self, where: Mapping[str, Sequence[str]]) -> list[str]:
        found, of_a_line = [], []
        for name, wanted in where.items():
            if name.removeprefix(OWN) == PASSES_THROUGH:
                found.append(self._passes_through(wanted))
            elif self.filters_its_own(name):
                found.append(self._own_condition(name.removeprefix(OWN), wanted))
            elif self._is_only_on_lines(name):
                dimension = self._gateway.dimensions[name]
                table = PRODUCTS if Level.PRODUCT in dimension.levels else "order_line"
                of_a_line.append(self._is_among(f"{table}.{kept.column_of(dimension)}", wanted))
            else:
                found.append(self._condition(name, wanted))
        of_a_line += self._on_the_same_line(where, has_others=bool(of_a_line))
        if of_a_line:
            found.append(f"""facts.order_key in (
                select order_key from {ROWS_OF_ORDERS[Level.LINE]} as order_line
                left join {PRODUCTS} using (client_id, variant_id)
                where {" and ".join(of_a_line)})""")
        return found

    def _own_condition(self, name: str, wanted: Sequence[str]) -> str:
        condition = self._is_among(self._own(name), wanted)
        spared = self._report.spares.get(name)
        return f"({condition} or facts.{spared})" if spared else condition

    def _on_the_same_line(self, where: Mapping[str, Sequence[str]], has_others: bool) -> list[str]:
        """Returns the conditions by which several filters on lines ask for the same line."""
        mixed = [
            name
            for name, wanted in where.items()
            if self._report.level in (Level.ORDER, Level.EVENT)
            and not self.filters_its_own(name)
            and Level.LINE in self._gateway.dimensions[name].levels
            and filter_values.is_mixed(self._gateway, name)
            and kept.MULTIPLE not in wanted
        ]
        if not has_others and len(mixed) < 2:
            return []
        columns = {name: f"order_line.{kept.stored_as(name)}" for name in mixed}
        return [
            f"({column} is null or {self._is_among(column, where[name])})"
            for name, column in columns.items()
        ]

    def _condition(self, name: str, wanted: Sequence[str]) -> str:
        either = self._report.either.get(name)
        columns = [f"facts.{each}" for each in either] if either else [self._shared(name)]
        tests = [self._is_among(column, wanted) for column in columns]
        dimension = self._gateway.dimensions[name]
        if self._report.is_about_orders and filter_values.is_mixed(self._gateway, name):
            # An order whose lines or events differ in it counts if any of them has the value.
            is_such = self._is_among(kept.column_of(dimension), wanted)
            tests += [
                f"""({columns[0]} = '{kept.MULTIPLE}'
                    and facts.order_key in (select order_key from {rows} where {is_such}))"""
                for level, rows in ROWS_OF_ORDERS.items()
                if level in dimension.levels and level is not self._report.level
            ]
        return f"({' or '.join(tests)})"

    def _passes_through(self, wanted: Sequence[str]) -> str:
        """Returns the condition that an order has been in one of these states.

        As everywhere, a state is known by its letters and digits.
        """
        words = sql.listed(f"state_word({each})" for each in self._as_variables(wanted))
        return f"""facts.order_key in (
            select order_key from mart_steps where state in (
                select state from int_partition_steps where state_word(state) in ({words or "null"})
            ))"""

    def _is_among(self, column: str, wanted: Sequence[str]) -> str:
        listed = sql.listed(self._as_variables(wanted)) or "null"
        or_empty = f" or {column} is null" if UNKNOWN in wanted else ""
        return f"({column}::varchar in ({listed}){or_empty})"

    def _as_variables(self, wanted: Sequence[str]) -> list[str]:
        names = {f"wanted_{len(self.values) + place}": each for place, each in enumerate(wanted)}
        self.values |= names
        return [f"getvariable('{name}')" for name in names]

    def filters_its_own(self, name: str) -> bool:
        """Whether a filter is on the report's own column.

        A filter on the user's `state` must mean the same on every page.
        """
        is_kept = name in self._gateway.dimensions and self._gateway.dimensions[name].is_kept
        return name.startswith(OWN) or (name in self._report.own_columns and not is_kept)

    def _is_only_on_lines(self, name: str) -> bool:
        if self._report.level not in (Level.ORDER, Level.EVENT):
            return False
        return Level.ORDER not in self._gateway.dimensions[name].levels

    def _joined(self, kind: str, mart: str, *keys: str) -> str:
        if mart == self._report.fact.view:
            return "facts"
        same = " and ".join(f"facts.{key} = {mart}.{key}" for key in keys)
        self._joins[mart] = f"{kind} join {mart} on {same}"
        return mart
