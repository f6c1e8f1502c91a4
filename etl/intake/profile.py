"""Questions about a file's columns that a suggestion is checked with."""

from etl import spellings
from etl.intake import values
from etl.sources.cells import Cells
from warehouse import sql
from warehouse.catalogue.fields import FIELDS, Kind

# Enough rows to see orders repeat, and few enough that a large file is no slower to profile.
PROFILED_ROWS = 100_000
TRIED_VALUES = 200
MOST = 0.8
# A time of day alone, as text, as a spreadsheet holds it, or as HHMMSS.
CLOCK = r"((1899-12-3.|1970-01-01) )?\d?\d:\d\d.*|\d{6}|0[.,]\d+"


class Profile:
    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._answers: dict[object, bool] = {}
        self.header = cells.header
        cells.connection.execute(
            f"""create or replace table profiled as
            select * from cells where rowid < {PROFILED_ROWS} and not has_extra_cells"""
        )

    def holds(self, column: str, kind: Kind) -> bool:
        """Whether most values can be read as that kind. An empty column suits every kind."""
        if kind is Kind.TEXT:
            return True
        question = (column, kind.is_time, kind.is_number)
        if question not in self._answers:
            self._answers[question] = self._holds(column, kind)
        return self._answers[question]

    def _holds(self, column: str, kind: Kind) -> bool:
        connection, cell = self._cells.connection, self._cells.column(column)
        connection.execute(f"""
            create or replace table tried as
            select {cell} as cell from profiled where {cell} is not null limit {TRIED_VALUES}""")
        if kind.is_time and self.is_clock(column):
            return False
        if kind.is_time:
            values.read_times(connection, "tried", ["cell"])
            readings = "left join times using (cell)"
            is_read = "coalesce(iso_time(cell), dmy, mdy) is not null"
            # Words such as TBD are empty dates, but a column of yes and no is not one of dates.
            is_empty = "is_empty and flag(cell) is null"
        elif kind.is_number:
            values.read_numbers(connection, "tried", ["cell"])
            readings = "left join numbers using (cell)"
            is_read, is_empty = "coalesce(point, comma) is not null", "is_empty"
        else:
            readings, is_read, is_empty = "", "flag(cell) is not null", "is_gap(cell)"
        read, wrong = sql.row(
            connection,
            f"""select count(*) filter ({is_read}),
                count(distinct cell) filter (not {is_read} and ({is_empty}) is not true)
            from tried {readings}""",
        )
        # One slip in a short file must show as a bad row, not hide the whole column.
        return bool(wrong <= max(min(read, 1), (1 - MOST) * (read + wrong)))

    def matches(self, column: str, pattern: str) -> bool:
        query = f"select avg(regexp_full_match({self._cells.column(column)}, ?)::int) from profiled"
        return bool((sql.value(self._cells.connection, query, [pattern]) or 0) >= MOST)

    def has_any(self, column: str, pattern: str) -> bool:
        query = f"select bool_or(regexp_matches({self._cells.column(column)}, ?)) from profiled"
        return bool(sql.value(self._cells.connection, query, [pattern]))

    def has_column(self, pattern: str) -> bool:
        return any(spellings.matches(column, pattern) for column in self.header)

    def is_mostly_filled(self, column: str) -> bool:
        filled = f"count({self._cells.column(column)})"
        rows = f"count(coalesce({sql.listed(self._cells.columns)}))"
        return self._none(f"select 1 from profiled having {filled} < {MOST} * ({rows} - 1)")

    def say_the_same(self, one: str, other: str, in_any_words: bool) -> bool:
        """With `in_any_words`, as an order's id and its number do."""
        if in_any_words:
            return self.distinct([one]) == self.distinct([other]) == self.distinct([one, other]) > 1
        cells = " is distinct from ".join(map(self._cells.column, [one, other]))
        return self._none(f"from profiled where {cells}")

    def has_future(self, column: str) -> bool:
        """Whether it has days to come, however they are read, and not just one slip."""
        cell = self._cells.column(column)
        values.read_times(self._cells.connection, "profiled", [cell])
        return not self._none(f"""
            select 1 from profiled left join times on {cell} = times.cell
            having count(*) filter (least(iso_time({cell}), dmy, mdy) > current_date + 2)
                > count({cell}) / 100""")

    def is_clock(self, column: str) -> bool:
        return self.matches(column, CLOCK)

    def distinct(self, columns: list[str]) -> int:
        names = sql.listed(map(self._cells.column, columns))
        return int(
            sql.value(
                self._cells.connection,
                f"select count(*) from (select distinct {names} from profiled)",
            )
        )

    def is_unique(self, columns: list[str]) -> bool:
        """Whether no two different rows share these values. Rows that lack one do not count."""
        names = sql.listed(map(self._cells.column, columns))
        return self._none(f"""
            select 1 from (select distinct * from profiled)
            where {self._cells.column(columns[-1])} is not null
            group by {names} having count(*) > 1""")

    def varies_within(self, key: list[str], column: str) -> bool:
        cell = self._cells.column(column)
        return bool(key) and not self._none(f"""
            select 1 from profiled where {self._cells.column(key[-1])} is not null
            group by {sql.listed(map(self._cells.column, key))}
            having min({cell}) <> max({cell})""")

    @property
    def orders_repeat(self) -> bool:
        """Whether orders come back in other states, as they do in a history."""
        orders, states = self._named("order_id"), self._named("state")
        return any(self.varies_within(orders[:1], state) for state in states) and not (
            self._named("variant_id") or self._named("line_id") or self._named("units_ordered")
        )

    def _named(self, field: str) -> list[str]:
        return [name for name in self.header if spellings.rank(name, FIELDS[field]) is not None]

    def _none(self, query: str) -> bool:
        if query not in self._answers:
            self._answers[query] = sql.value(self._cells.connection, f"select not exists ({query})")
        return self._answers[query]
