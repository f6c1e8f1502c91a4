"""Questions about a file's columns that a suggestion is checked with."""

from copy import copy
from functools import cached_property
from typing import Any

from etl import column_aliases
from etl.intake import values, words
from etl.intake.shaping import row_filters
from etl.intake.shaping.layout_rows import TOTAL
from etl.intake.values import date_orders
from etl.readers.cells import Cells
from etl.store import status_words
from etl.store.records import ImportConfig
from warehouse import sql
from warehouse.catalogue.datasets import Dataset
from warehouse.catalogue.fields import FIELDS, Field, Kind
from workspace.settings import Settings

# Enough rows to see orders repeat, and few enough that a large file is no slower to profile.
PROFILED_ROWS = 100_000
TRIED_VALUES, CALCULATED_ROWS = 200, 5000
SAMPLED_ROWS, SAMPLED_VALUES = 2000, 15
MOST, NEARLY_ALL = 0.8, 0.9
# A stale status or two must not decide for a large file.
ENOUGH_OPEN_ROWS = 5
MAY_HAVE_LEFT = "(?i)part|backorder|payment|receiving"
# A time of day alone, as text, as a spreadsheet holds it, or as HHMMSS.
CLOCK = r"((1899-12-3.|1970-01-01|오전|오후) )?\d?\d:[\d:.,]+\D*([+-][\d:]+)?|\d{6}|0[.,]\d+"


def samples_of(cells: Cells, table: str) -> dict[str, list[str]]:
    """The first values of each column that say anything, which an empty cell or a zero does not."""
    # One test for all columns, because a pattern with \pL takes long to compile.
    found = sql.value(
        cells.connection,
        f"""select [
            [cell for cell in texts if regexp_matches(cell, '[\\pL1-9]')][:{SAMPLED_VALUES}]
            for texts in [{sql.listed(f"list({cell})" for cell in cells.columns)}]]
        from (from {table} limit {SAMPLED_ROWS})""",
    )
    return {name: texts or [] for name, texts in zip(cells.header, found, strict=True)}


class Profile:
    def __init__(self, cells: Cells, shaping: ImportConfig, config: Settings) -> None:
        """Takes a sample of the rows, as the filters and filling in `shaping` leave them."""
        self._cells, self._shaping, self._config = cells, shaping, config
        self._answers: dict[object, bool] = {}
        self._meanings: dict[str, str | None] = {}
        # The dataset whose own names for fields count, if it has any.
        self.dataset = ""
        self.heading_columns = cells.heading_columns
        self._filled: set[str] = set()
        self.header = [name for name in cells.header if name not in shaping.unused]
        cells.connection.execute(
            f"""create or replace table profiled as
            select * from cells where rowid < {PROFILED_ROWS} and not has_extra_cells"""
        )
        self.fill_down(shaping.fill_down or [])
        others = [f"{cell} is null" for cell in cells.columns if cell not in self._filled]
        if self._filled and others:
            # A heading would otherwise pass for a further line of the order above it.
            cells.connection.execute(f"delete from profiled where {sql.all_of(others)}")
        for each in shaping.filters or []:
            cells.connection.execute(
                f"delete from profiled where not ({row_filters.passes(cells, each)})"
            )

    def reading_as(self, target: Dataset) -> "Profile":
        """The same rows, with the names and the status words that hold in a dataset."""
        if target.name not in column_aliases.OWN_NAMES:
            return self
        other = copy(self)
        other.dataset, other._meanings = target.name, {}
        other._config = self._config.facing(target.direction)
        return other

    def fill_down(self, columns: list[str]) -> None:
        """Fills the empty cells of these columns from above.

        A further line often lacks its order's number, and still belongs to it.
        """
        for cell in set(map(self._cells.column, columns)) - self._filled:
            self._filled.add(cell)
            first_cell = f"coalesce({sql.listed(self._cells.columns)})"
            self._cells.connection.execute(f"""
                update profiled set {cell} = above.cell
                from (
                    select rowid as row_no,
                        last_value({cell} ignore nulls) over (order by rowid) as cell
                    from profiled
                    where rowid < (select max(rowid) from profiled where {cell} is not null)
                        and not regexp_full_match({first_cell}, '{TOTAL}')
                ) as above
                where profiled.rowid = above.row_no and {cell} is null""")

    @cached_property
    def samples(self) -> dict[str, list[str]]:
        return samples_of(self._cells, "profiled")

    def statuses_in(self, columns: list[str]) -> dict[str, list[str | None]]:
        """What each of the sampled values of these columns would mean as a status."""
        meanings = self._meanings
        if new := {word for column in columns for word in self.samples[column]} - meanings.keys():
            listed = sql.listed(map(sql.literal, sorted(new)))
            rows = f"select unnest([{listed}]::varchar[]) as order_status"
            with_meanings = status_words.with_meanings(rows, "order_status", "null", self._config)
            query = f"select order_status, meaning from ({with_meanings})"
            meanings.update(self._cells.connection.execute(query).fetchall())
        return {column: [meanings[word] for word in self.samples[column]] for column in columns}

    def holds(self, column: str, field: Field) -> bool:
        """Whether most values can be read as the field's. An empty column suits every field."""
        if field.kind is Kind.TEXT:
            return not field.choices or self.matches(column, f"(?i){'|'.join(field.choices)}")
        has_own_words = field.kind is Kind.FLAG or field.name in self._shaping.words
        question = (column, field.name if has_own_words else field.kind, field.limit)
        if question not in self._answers:
            self._answers[question] = self._holds(column, field)
        return self._answers[question]

    def _holds(self, column: str, field: Field) -> bool:
        connection, kind = self._cells.connection, field.kind
        cell = self._cells.column(column)
        connection.execute(f"""
            create or replace table tried as
            select {words.replaced(field, column, cell, self._shaping)} as cell
            from profiled where {cell} is not null and not prefix({cell}, '#')
            limit {TRIED_VALUES}""")
        if kind.is_time and self.is_clock(column):
            return False
        if kind.is_time:
            values.read_times(connection, "tried", ["cell"])
            parsed = "left join times using (cell)"
            is_read = (
                f"coalesce(iso_time(cell), {date_orders.likely_columns(connection)}) is not null"
            )
            # Words such as TBD are empty dates, but a column of yes and no is not one of dates.
            is_empty = "is_empty and flag(cell) is null"
            if kind is Kind.DAY:
                values.read_periods(connection, "tried", ["cell"])
                is_read = f"({is_read} or cell in (select cell from periods))"
        elif kind.is_number:
            values.read_numbers(connection, "tried", ["cell"])
            parsed = "left join numbers using (cell)"
            is_read = f"coalesce(abs(least(point, comma)) < {field.limit}, false)"
            if kind is Kind.NUMBER:
                is_read = f"({is_read} and currency_sign is null)"
            is_empty = "is_empty"
        else:
            parsed, is_read, is_empty = "", "flag(cell) is not null", "is_gap(cell)"
        read, wrong = sql.row(
            connection,
            f"""select count(*) filter ({is_read}),
                count(distinct cell) filter (not {is_read} and ({is_empty}) is not true)
            from tried {parsed}""",
        )
        # One slip in a short file must show as a bad row, not hide the whole column.
        return bool(wrong <= max(min(read, 1), (1 - MOST) * (read + wrong)))

    def figure(self, query: str, numbers: dict[str, str], product: str | None = None) -> Any:
        """The result of a query on `figures`, which has these columns as numbers, and `product`."""
        connection, cells = self._cells.connection, self._cells
        rows = f"(from profiled limit {CALCULATED_ROWS})"
        values.read_numbers(connection, rows, list(map(cells.column, numbers.values())))
        columns = sql.listed(
            f"(select coalesce(point, comma) from numbers where cell = {cells.column(column)})"
            f" as {name}"
            for name, column in numbers.items()
        )
        product_cell = cells.column(product) if product else "null"
        figures = f"select {columns}, {product_cell} as product from {rows}"
        return sql.value(connection, f"with figures as materialized ({figures}) {query}")

    def is_filled_while_open(self, column: str, status: str) -> bool | None:
        """Whether the rows whose status says that nothing has left have a value, if that shows."""
        return self._are_filled(f"""
            select cell from ({self._with_meanings(column, status)})
            where says_open(meaning) and not regexp_matches(order_status, '{MAY_HAVE_LEFT}')""")

    def is_filled_while_outstanding(
        self, column: str, order: list[str], outstanding: str, ordered: str | None
    ) -> bool | None:
        """Whether the orders of which everything is outstanding have a value, if that shows."""
        units = self._cells.column(outstanding)
        is_whole = f"{units} = {self._cells.column(ordered or outstanding)}"
        return self._are_filled(f"""
            select {self._cells.column(column)} as cell from profiled
            qualify bool_and(coalesce({is_whole} and regexp_matches({units}, '[1-9]'), false))
                over (partition by {sql.listed(map(self._cells.column, order))})""")

    def is_filled_without_units(self, column: str, units: str) -> bool | None:
        """Whether the rows with none of these units have a value, if that shows."""
        return self._are_filled(f"""
            select {self._cells.column(column)} as cell from profiled
            where not regexp_matches(coalesce({self._cells.column(units)}, ''), '[1-9]')""")

    def is_filled_without(self, column: str, other: str) -> bool:
        """Whether the rows that lack another date have this one."""
        cell, lacking = self._cells.column(column), self._cells.column(other)
        rows = f"select {cell} as cell from profiled where not {_is_a_date(lacking)}"
        return bool(self._are_filled(rows))

    def is_filled_only_in(self, column: str, status: str, meanings: tuple[str, ...]) -> bool:
        """Whether the rows that have a date have one of these statuses, or are cancelled."""
        listed = sql.listed(map(sql.literal, meanings))
        return not self._none(f"""
            select 1 from ({self._with_meanings(column, status)})
            where {_is_a_date("cell")} and meaning is distinct from 'cancelled'
            having avg(coalesce(meaning in ({listed}), false)::int) >= {MOST}""")

    def is_empty_on_the_newest(self, column: str, order_date: str) -> bool:
        """Whether some rows lack a date, and those were on the whole ordered later than others."""
        is_dated, day = _is_a_date(self._cells.column(column)), self._cells.column(order_date)
        values.read_times(self._cells.connection, "profiled", [day])
        read = date_orders.likely_columns(self._cells.connection)
        return not self._none(f"""
            select 1 from (
                select {is_dated} as is_dated, epoch(coalesce(iso_time({day}), {read})) as placed
                from profiled left join times on {day} = times.cell)
            having avg(placed) filter (not is_dated) >= avg(placed) filter (is_dated)""")

    def is_mostly_before(self, column: str, other: str) -> bool:
        """Whether a date lies before another on more rows than it lies after it."""
        return not self._none(f"""
            select 1 from ({self._as_times(column, other)})
            having count(*) filter (one < other) > count(*) filter (one > other)""")

    def is_mostly_past(self, column: str, other: str) -> bool:
        """Whether most of a column's dates lie before the latest in another column."""
        return not self._none(f"""
            select 1 from ({self._as_times(column, other)}) having median(one) < max(other)""")

    def _as_times(self, one: str, other: str) -> str:
        connection, cells = self._cells.connection, list(map(self._cells.column, [one, other]))
        rows = f"(from profiled limit {CALCULATED_ROWS})"
        values.read_times(connection, rows, cells)
        read = date_orders.likely_columns(connection)
        first, second = (
            f"coalesce(iso_time({cell}), (select coalesce({read}) from times where cell = {cell}))"
            for cell in cells
        )
        return f"select {first} as one, {second} as other from {rows}"

    def _with_meanings(self, column: str, status: str) -> str:
        rows = f"""select {self._cells.column(column)} as cell,
            {self._cells.column(status)} as order_status from profiled"""
        given = status_words.given_meaning(self._shaping, "order_status")
        return status_words.with_meanings(rows, "order_status", given, self._config)

    def _are_filled(self, rows: str) -> bool | None:
        """Whether most of these rows have a date in `cell`, or most lack it, or else None."""
        if rows not in self._answers:
            self._answers[rows] = sql.value(
                self._cells.connection,
                f"""select case
                    when count(*) < least({ENOUGH_OPEN_ROWS}, (select count(*) from profiled) / 20)
                        then null
                    when avg(is_dated::int) >= {MOST} then true
                    when avg(is_dated::int) <= 1 - {MOST} then false end
                from (select {_is_a_date("cell")} as is_dated from ({rows}))""",
            )
        return self._answers[rows]

    def is_the_orders_own(self, order: list[str], column: str) -> bool:
        """Whether orders have several rows, and each has the same text on all of them."""
        cell = self._cells.column(column)
        return bool(order) and not self._none(f"""
            select 1 from (
                select count(distinct coalesce({cell}, '')) as texts, count({cell}) as filled
                from profiled group by {sql.listed(map(self._cells.column, order))}
                having count(*) > 1)
            having max(texts) = 1 and max(filled) > 0""")

    def matches(self, column: str, pattern: str) -> bool:
        query = f"select avg(regexp_full_match({self._cells.column(column)}, ?)::int) from profiled"
        return bool((sql.value(self._cells.connection, query, [pattern]) or 0) >= MOST)

    def has_any(self, column: str, pattern: str) -> bool:
        query = f"select bool_or(regexp_matches({self._cells.column(column)}, ?)) from profiled"
        return bool(sql.value(self._cells.connection, query, [pattern]))

    def commonest(self, column: str) -> list[str]:
        """The column's commonest values that say anything."""
        cell = self._cells.column(column)
        query = f"""select {cell} from profiled where regexp_matches({cell}, '[\\pL1-9]')
            group by all order by count(*) desc, {cell} limit {SAMPLED_VALUES}"""
        return [text for (text,) in self._cells.connection.execute(query).fetchall()]

    def has_column(self, pattern: str) -> bool:
        return any(column_aliases.matches(column, pattern) for column in self.header)

    def is_mostly_filled(self, column: str) -> bool:
        filled = f"count({self._cells.column(column)})"
        rows = f"count(coalesce({sql.listed(self._cells.columns)}))"
        return self._none(f"select 1 from profiled having {filled} < {MOST} * ({rows} - 1)")

    def is_on_every_row(self, column: str, as_good_as_empty: str) -> bool:
        """Whether nearly all rows that have several values have one in this column."""
        cell, pattern = self._cells.column(column), sql.literal(as_good_as_empty)
        return self._none(f"""
            select 1 from profiled
            where list_count([{sql.listed(self._cells.columns)}]) > 1
            having avg(coalesce(not regexp_full_match({cell}, {pattern}), false)::int)
                < {NEARLY_ALL}""")

    def say_the_same(self, one: str, other: str, in_any_words: bool) -> bool:
        """Whether two columns have the same values.

        With `in_any_words` they need only match one to one, as an order's id and its number do.
        """
        if in_any_words:
            return self.distinct([one]) == self.distinct([other]) == self.distinct([one, other]) > 1
        cells = " is distinct from ".join(map(self._cells.column, [one, other]))
        return self._none(f"from profiled where {cells}")

    def has_future(self, column: str) -> bool:
        """Whether a column has days to come, however they are read, and not just one slip."""
        cell = self._cells.column(column)
        values.read_times(self._cells.connection, "profiled", [cell])
        read = date_orders.likely_columns(self._cells.connection)
        return not self._none(f"""
            select 1 from profiled left join times on {cell} = times.cell
            having count(*) filter (least(iso_time({cell}), {read}) > current_date + 2)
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

    def count_repeated(self, key: list[str]) -> int:
        """Counts the values of a key that stand on several rows."""
        if not key:
            return 0
        query = f"""select count(*) from (
            select 1 from profiled where {self._cells.column(key[-1])} is not null
            group by {sql.listed(map(self._cells.column, key))} having count(*) > 1)"""
        return int(sql.value(self._cells.connection, query))

    def varies_within(self, key: list[str], column: str) -> bool:
        cell = self._cells.column(column)
        return bool(key) and not self._none(f"""
            select 1 from profiled where {self._cells.column(key[-1])} is not null
            group by {sql.listed(map(self._cells.column, key))}
            having min({cell}) <> max({cell})""")

    @property
    def orders_repeat(self) -> bool:
        """Whether orders come back in other states, as they do in a history."""
        orders, states = self.named("order_id"), self.named("state")
        return any(self.varies_within(orders[:1], state) for state in states) and not (
            self.named("variant_id") or self.named("line_id") or self.named("units_ordered")
        )

    def named(self, field: str) -> list[str]:
        return [name for name in self.header if self.rank(name, field) is not None]

    def rank(self, column: str, field: str) -> int | None:
        return column_aliases.rank(column, FIELDS[field], self.dataset)

    def is_vague(self, column: str, field: str) -> bool:
        return column_aliases.is_vague(column, field, self.dataset)

    def _none(self, query: str) -> bool:
        if query not in self._answers:
            self._answers[query] = sql.value(self._cells.connection, f"select not exists ({query})")
        return self._answers[query]


def _is_a_date(cell: str) -> str:
    return f"coalesce(regexp_matches({cell}, '[1-9]'), false)"
