"""The three kinds of report: a summary of measures, a list of rows, and an algorithm in SQL.

Each gives a query that reads `selected`, which is the rows of its fact view within the period and
filters. It passes on `segment`, which is the chosen groupings as one value. Lists of names are
written as one text, with spaces between them.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path

from warehouse import sql, sql_files
from warehouse.metrics.columns import Unit
from warehouse.metrics.dimensions import DIMENSIONS, UNKNOWN, Dimension, Level
from warehouse.metrics.facts import Fact
from workspace.directions import Direction
from workspace.errors import Refused


@dataclass(frozen=True)
class Report(ABC):
    name: str
    fact: Fact
    # The column that dates a row. Without one, the report is about Now.
    dated_by: str | None
    order_by: str = ""
    _: KW_ONLY
    # What the manual says of it. A SQL file says that itself, and so may a list's view.
    about: str = ""
    # Columns that it always has a row for, which can be filtered too.
    per: str = ""
    # Columns that it can be split and filtered by, beside the catalogue's dimensions.
    also_by: str = ""
    # A filter on one of these dimensions looks at several columns, and any will do.
    either: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # A filter on one of these columns of its own keeps the rows that have this flag, for a rate.
    spares: Mapping[str, str] = field(default_factory=dict)
    # Whether its rows are also those of the period before.
    needs_period_before: bool = False
    # Whether it says nothing without that, so that it takes the last 90 days if it has no dates.
    is_a_comparison: bool = False
    # The measures that a summary also gives for the period before, each as `previous_NAME`.
    compared: str = ""
    # Whether it takes in whole each month that the period touches.
    is_of_whole_months: bool = False
    # Whether groupings only sort its rows.
    is_list: bool = False
    # Whether it is a list that ends with the user's own columns.
    shows_kept: bool = False
    # Whether each of its groups ends with the totals of the user's own amounts.
    totals_amounts: bool = False
    # Whether it is a list that can have several rows for an order.
    repeats_orders: bool = False
    # The one direction that it is about. Without one, a report on orders takes either.
    direction: Direction | None = None

    @abstractmethod
    def _query(self) -> str:
        """The report's SQL, in which measures are still written as `measure(NAME)`."""

    @cached_property
    def text(self) -> str:
        return self.fact.expand(self._query())

    @cached_property
    def words(self) -> list[str]:
        """The words of the report's SQL, which tell what joins and durations it needs."""
        return sorted(set(re.findall(r"\w+", re.sub(r"--.*", "", self.text))))

    @property
    def description(self) -> str:
        return self.about

    @property
    def keys(self) -> list[str]:
        return self.per.split()

    @property
    def own_columns(self) -> list[str]:
        """The columns that the report can be filtered by, beside the catalogue's dimensions."""
        return [*self.also_by.split(), *self.keys]

    @property
    def level(self) -> Level | None:
        return self.fact.level

    @property
    def is_about_orders(self) -> bool:
        return self.level in (Level.ORDER, Level.LINE, Level.EVENT)

    @property
    def shows_amounts(self) -> bool:
        """Whether it ends with the user's own amounts, which are those of whole orders."""
        return self.totals_amounts or (
            self.shows_kept and self.level is Level.ORDER and not self.repeats_orders
        )

    @property
    def compares_periods(self) -> bool:
        return self.needs_period_before or bool(self.compared)

    @property
    def takes_direction(self) -> bool:
        return self.is_about_orders and not self.direction

    @property
    def takes_budget(self) -> bool:
        return "within_budget" in self.words

    def direction_for(self, asked: Direction | None) -> Direction:
        """Returns the direction to read, or refuses one that the report cannot have."""
        only = self.direction or (None if self.is_about_orders else Direction.OUTBOUND)
        if only and asked not in (None, only):
            raise Refused(f"The report {self.name} is not about {asked} orders.")
        return only or asked or Direction.OUTBOUND

    @property
    def durations(self) -> Mapping[str, str]:
        """The durations that the report uses, which can be counted in working hours."""
        return {name: start for name, start in self.fact.durations.items() if name in self.words}

    def groupings(self, known: Mapping[str, Dimension] = DIMENSIONS) -> list[str]:
        """Lists what the report can be split by."""
        levels = {self.level, Level.ORDER} if self.is_about_orders else {self.level}
        if self.level is Level.LINE:
            levels.add(Level.PRODUCT)
        return self._at(levels, known)

    def filters(self, known: Mapping[str, Dimension] = DIMENSIONS) -> list[str]:
        """Lists what the report can be filtered by.

        That is its groupings and, for a report on orders, what their lines, products and steps
        have.
        """
        if not self.is_about_orders:
            return self.groupings(known)
        return self._at({Level.ORDER, Level.LINE, Level.PRODUCT, Level.STEP}, known)

    def _at(self, levels: set[Level | None], known: Mapping[str, Dimension]) -> list[str]:
        shared = [name for name, dimension in known.items() if dimension.levels & levels]
        return list(dict.fromkeys([*shared, *self.own_columns]))


@dataclass(frozen=True, kw_only=True)
class Summary(Report):
    """Measures, after the keys. A column that is no measure must be alike in a whole group."""

    columns: str
    # SQL for the columns that are worked out in another way.
    derived: Mapping[str, str] = field(default_factory=dict)
    where: str = "true"
    having: str = "true"
    # A condition that compares a group with the others.
    qualify: str = ""

    @property
    def keys(self) -> list[str]:
        has_amounts = any(map(self.fact.splits_by_currency, self.columns.split()))
        return [*self.per.split(), *(["currency"] if has_amounts else [])]

    def _query(self) -> str:
        listed = self.columns.split()
        names = [*(key for key in self.keys if key not in listed), *listed]
        if self.compared:
            return self._beside_period_before(names)
        return f"""{self._grouped(names, "selected")} having {self.having}
            {f"qualify {self.qualify}" if self.qualify else ""}"""

    def _beside_period_before(self, names: list[str]) -> str:
        """SQL for the summary with its `compared` measures. A row of either period is kept."""
        keys, compared = ["segment", *self.keys], self.compared.split()

        def of_period(shown: list[str], is_before: bool) -> str:
            test = f"({self.dated_by} <= getvariable('before_last_day')) is true"
            rows = f"(from selected where ({test}) = {is_before})"
            return self._grouped(shown, rows, f"{self.having} as is_listed")

        def value(period: str, name: str) -> str:
            if name in keys:
                return f"coalesce(present.{name}, earlier.{name})"
            if name not in self.fact or self.fact[name].unit is not Unit.COUNT:
                return f"{period}.{name}"
            # A period before that has no data at all says nothing of how often things happened.
            has_data = f"count(earlier.segment) over (partition by {value(period, 'segment')}) > 0"
            is_known = "true" if period == "present" else has_data
            return f"coalesce({period}.{name}, if({is_known}, 0, null))"

        columns = [f"{value('present', name)} as {name}" for name in ["segment", *names]]
        columns += [f"{value('earlier', name)} as previous_{name}" for name in compared]
        same = " and ".join(f"present.{key} is not distinct from earlier.{key}" for key in keys)
        return f"""select * exclude (is_listed) from (
            select {sql.listed(columns)}, present.is_listed or earlier.is_listed as is_listed
            from ({of_period(names, is_before=False)}) as present
            full join ({of_period([*self.keys, *compared], is_before=True)}) as earlier on {same})
            where is_listed"""

    def _grouped(self, names: list[str], rows: str, *others: str) -> str:
        named = [f"{self._sql_of(name)} as {name}" for name in names]
        columns = self.fact.expand(sql.listed([*named, *others]))
        groups = ["segment", *(self._sql_of(key) for key in self.keys if key not in self.derived)]
        if "outer_segment" in columns:
            groups.append("outer_segment")
        return f"""select segment, {columns} from {rows} where {self.where}
            group by {sql.listed(groups)}"""

    def _sql_of(self, name: str) -> str:
        if name in self.derived:
            return self.derived[name]
        if name in self.keys:
            return f"coalesce({name}, '{UNKNOWN}')" if name in DIMENSIONS else name
        return f"measure({name})" if name in self.fact else f"any_value({name})"


@dataclass(frozen=True, kw_only=True)
class Listing(Report):
    """Rows as they are. Without `columns` it has all those of its view, apart from `without`."""

    is_list: bool = True
    columns: str = ""
    without: str = ""
    # SQL for the columns that the fact view does not have by that name.
    derived: Mapping[str, str] = field(default_factory=dict)
    where: str = "true"

    @property
    def description(self) -> str:
        return self.about or sql_files.models()[self.fact.view].description

    @property
    def durations(self) -> Mapping[str, str]:
        return super().durations if self.columns else self.fact.durations

    def _query(self) -> str:
        shown = f"* exclude ({sql.listed(self.without.split())})" if self.without else "*"
        if self.columns:
            names = ["segment", "extras", *self.columns.split()]
            shown = sql.listed(f"{self.derived.get(name, name)} as {name}" for name in names)
        return f"select {shown} from selected where {self.where}"


@dataclass(frozen=True, kw_only=True)
class Algorithm(Report):
    """A report with a SQL file of its name."""

    # The files in `parts` that it reads as tables, each of which may read those before it.
    parts: str = ""

    @property
    def description(self) -> str:
        return sql_files.description(_read(self.name))

    def _query(self) -> str:
        parts = sql.listed(f"{name} as ({_read(f'parts/{name}')})" for name in self.parts.split())
        return f"with {parts} from ({_read(self.name)})" if parts else _read(self.name)


def _read(name: str) -> str:
    return (Path(__file__).parent / f"{name}.sql").read_text(encoding="utf-8")
