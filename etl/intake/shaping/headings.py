"""Finds the rows that head a group of rows: `Customer: Acme`, a date on its own, or a bare name.

This comes before the mapping, so it goes by how the rows look. A row that may as well be data,
such as an order that has only its number so far, is no heading.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from etl import column_aliases
from etl.intake import values
from etl.intake.shaping.filling import GROUPING_FIELDS
from etl.intake.shaping.layout_rows import FOOTER, ONLY_A_LABEL, REMARK, TOTAL
from etl.readers.cells import Cells
from warehouse import sql
from warehouse.catalogue.fields import FIELDS

SAMPLED_ROWS, MOST_LABELS, MOST_LEVELS = 20_000, 20, 8
LABELLED = r"^(\pL[^\d:：,;]{0,30}?) ?[:：] ?(.*)$"
NO_HEADING = rf"{ONLY_A_LABEL}|{REMARK}|([^:]* )?total( [^:]*)?:.*"
# What a report adds to a name, and is different on its next page or in the next file.
ADDITION = r"(?i) *[(\[](cont(inued|'?d)?\.?|\d+ (items?|rows?|records?|orders?|lines?))[)\]]$"
# As in 2026-03-14, 03/14/26, 14 March 2026 or Sat, March 14, 2026.
LIKE_A_DAY = (
    r"20\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[/.]\d\d?[/.]\d\d"
    r"|(\pL+,? )?(\d\d?[-/. ]+(\d\d?|\pL+)|\pL+ \d\d?)[-/., ]+20\d\d"
)
# With fewer, a row that lacks one value looks just like a heading.
FEWEST_COLUMNS = 3
MOST = 0.9
DATE, NAME = "Date", "Heading"

_MACROS = rf"""
    create or replace macro label_in(cell) as nullif(regexp_extract(cell, '{LABELLED}', 1), '');
    create or replace macro after_label(cell) as
        nullif(regexp_extract(cell, '{LABELLED}', 2), '');
    -- SO-1001 and PO-77 are both a-9.
    create or replace macro form_of(cell) as
        regexp_replace(regexp_replace(cell, '\pL+', 'a', 'g'), '\d+', '9', 'g');
    -- An id, a number or a date, as opposed to a name.
    create or replace macro is_code(cell) as regexp_matches(cell, '\d')
        and not regexp_matches(cell, '\pL{{4}} | \pL{{4}}');
    create or replace table headings (level text, row_no bigint, place bigint, name text)"""


@dataclass(frozen=True)
class Level:
    """The headings of one kind, which fill one column."""

    # Their label, or else DATE or NAME.
    name: str
    has_label: bool
    # The column that they stand in, if it holds nothing else.
    own_column: str | None


def find(cells: Cells, is_expected: Callable[[str], bool]) -> list[Level]:
    """Makes the table `headings (level, row_no, place, name)`, and returns the outermost first.

    A row_no below 0 is a row above the header. A label that only such a row has is a title,
    unless `is_expected` says that the file is to have a column of that name.
    """
    if cells.pull or len(cells.header) < 2 or not _may_have_any(cells):
        return []
    levels = _Search(cells, f"rowid < {SAMPLED_ROWS}").levels(is_expected)
    if levels and sql.value(cells.connection, "select count(*) from cells") > SAMPLED_ROWS:
        return _Search(cells, "true").levels(is_expected)
    return levels


def _may_have_any(cells: Cells) -> bool:
    if any(":" in cell for title in cells.titles for cell in title):
        return True
    every = sql.listed(cells.columns)
    rows = f"""select list_count([{every}]) as filled, coalesce({every}) as first_cell
        from cells where rowid < {SAMPLED_ROWS}"""
    # The patterns take long to compile, and few files have a row that they could fit.
    roughly = """bool_or(filled = 1 or regexp_matches(first_cell, '[:：]'))
        or min(filled) filter (regexp_matches(first_cell, '20\\d\\d|\\d[/.]\\d')) < max(filled)"""
    exactly = f"""bool_or(filled = 1 or regexp_matches(first_cell, '{LABELLED}'))
        or max(filled) filter (regexp_full_match(first_cell, '{LIKE_A_DAY}')) < max(filled)"""
    return all(
        sql.value(cells.connection, f"select {test} from ({rows})") for test in (roughly, exactly)
    )


def _names_any(name: str, fields: Iterable[str]) -> bool:
    return any(column_aliases.rank(name, FIELDS[field]) is not None for field in fields)


class _Search:
    """Looks through the table `outline`, which has the titles and the rows that are not empty."""

    def __init__(self, cells: Cells, among: str) -> None:
        self._cells, self._connection = cells, cells.connection
        self._connection.execute(_MACROS)
        self._connection.execute(
            f"""create or replace table outline as
            select row_no, texts, list_count(texts) as filled,
                list_any_value(texts) as first_cell, list_position(texts, first_cell) as place,
                label_in(first_cell) as label,
                filled > 1 and first_cell = ($header::text[])[place] as is_header,
                filled > 1 and not is_header and not regexp_full_match(first_cell, '{TOTAL}')
                    as is_full
            from (
                select rowid as row_no, [{sql.listed(cells.columns)}] as texts from cells
                where {among}
                union all
                select generate_subscripts($titles::text[][], 1) - len($titles::text[][]) - 1,
                    [nullif(cell, '') for cell in unnest($titles::text[][])])
            where regexp_matches(array_to_string(texts, ''), '[\\pL\\d]')""",
            {"header": cells.header, "titles": cells.titles},
        )
        self._set_days_apart()
        self._first_row, self._last_row, self._usually_filled, self._first_place = sql.row(
            self._connection,
            """select min(row_no), max(row_no), median(filled), min(place) from outline
            where is_full and label is null and row_no >= 0""",
        )

    def levels(self, is_expected: Callable[[str], bool]) -> list[Level]:
        if self._first_row is None:
            return []
        labels = self._add_labelled(is_expected)
        self._list_lone_cells()
        places = f"select distinct place from lone where row_no < {self._last_row} order by place"
        for (place,) in self._connection.execute(places).fetchall():
            self._add_unlabelled(place)
        if labels:
            self._join_bare_names(labels)
        found = self._connection.execute(f"""
            select level, mode(place) from headings group by level
            qualify row_number() over (order by count(*) desc, min(row_no)) <= {MOST_LEVELS}
            order by min((name is null, row_no, place))""").fetchall()
        return [Level(name, name in labels, self._own_column(place)) for name, place in found]

    def _set_days_apart(self) -> None:
        """Counts a day as a lone cell in spite of a sum or a remark beside it.

        That is so in a column where fuller rows hold something else, such as product codes.
        """
        is_day = f"regexp_full_match(first_cell, '{LIKE_A_DAY}')"
        self._connection.execute(f"""
            update outline set filled = 1, is_full = false
            where is_full and row_no >= 0 and {is_day} and place in (
                select place from outline where is_full and row_no >= 0 group by place
                having max(filled) filter ({is_day}) < median(filled) filter (not {is_day}))""")

    def _join_bare_names(self, labels: list[str]) -> None:
        """Lets a name such as `No customer` end the labelled group above it.

        Bare names are a level of their own only if one stands together with a labelled heading.
        """
        is_labelled = "list_contains($labels::text[], level)"
        self._connection.execute(
            f"""update headings set name = null, level = coalesce(
                (select arg_max(level, (row_no, -place)) from headings as above
                where {is_labelled} and above.row_no < headings.row_no),
                (select arg_max(level, (row_no, -place)) from headings where {is_labelled}))
            where level = '{NAME}' and not exists (
                select below.row_no from headings asof inner join (from outline where is_full
                    and row_no not in (select row_no from headings)) as below
                    on headings.row_no < below.row_no
                group by below.row_no
                having bool_or(level = '{NAME}') and bool_or({is_labelled}))""",
            {"labels": labels},
        )

    def _add_labelled(self, is_expected: Callable[[str], bool]) -> list[str]:
        """Adds the headings that have a label, and returns the labels."""
        found = self._connection.execute(
            f"""select arg_min(label, row_no), min(row_no) < {self._first_row},
                count(*) filter (row_no >= 0),
                median(len([cell for cell in texts if cell is not null and label_in(cell) is null])
                    - (after_label(first_cell) is null)::int)
            from outline where label is not null and row_no < {self._last_row}
                and not regexp_full_match(first_cell, '{NO_HEADING}')
            group by lower(label) order by count(*) desc, lower(label) limit {MOST_LABELS}"""
        ).fetchall()
        labels = []
        for label, is_at_top, rows, other_cells in found:
            is_alone = other_cells <= 0
            if column_aliases.is_known(label) and is_at_top:
                is_heading = is_alone or other_cells < self._usually_filled - 1
            elif column_aliases.is_known(label):
                # `Ship via: UPS` may as well belong to the rows above it.
                is_heading = is_alone and _names_any(label, GROUPING_FIELDS)
            else:
                # A product can be called `Tea: Green`, and then rows of data begin so too.
                is_heading = is_alone and self._is_wide and (is_at_top or rows > 1)
            if is_heading and (rows or is_expected(label)):
                labels.append(label)
        # One row may have several labels, and a name may stand in the cell after its label.
        self._connection.execute(
            f"""insert into headings
            select label_in(cell), row_no, at_place, coalesce(
                after_label(cell), if(label_in(next_cell) is null, next_cell, null))
            from (
                select *, lead(cell) over (partition by row_no order by at_place) as next_cell
                from (
                    select row_no, unnest(texts) as cell, generate_subscripts(texts, 1) as at_place
                    from outline
                    where list_contains([lower(each) for each in $labels::text[]], lower(label)))
                where cell is not null)
            where label_in(cell) is not null and not regexp_full_match(cell, '{NO_HEADING}')""",
            {"labels": labels},
        )
        self._connection.execute("""
            update headings set level = first.level
            from (select arg_min(level, row_no) as level from headings group by lower(level))
                as first
            where lower(headings.level) = lower(first.level)""")
        # A title such as `Customer: All` does not count where the first rows have a heading.
        self._connection.execute(f"""
            delete from headings where row_no < 0 and level in (
                select level from headings where row_no between 0 and {self._first_row})""")
        return sql.value(self._connection, "select list(distinct level) from headings") or []

    def _list_lone_cells(self) -> None:
        """Makes the table `lone` of the rows with one cell that is no total, title or footer."""
        connection = self._connection
        connection.execute(f"""
            create or replace table lone as
            select row_no, place, first_cell as cell, false as is_date from (
                select *, lead(is_full or is_header) over (order by row_no) as is_above_data
                from outline)
            where filled = 1 and row_no not in (select row_no from headings)
                and not regexp_full_match(first_cell, '{NO_HEADING}')
                and (is_above_data or not regexp_full_match(first_cell, '{TOTAL}'))
                and (row_no < {self._last_row} or not regexp_full_match(first_cell, '{FOOTER}'))
                and (row_no >= 0 or row_no = (select max(row_no) from outline where row_no < 0))
                and (row_no < 0 or first_cell not in (
                    select first_cell from outline where row_no < 0))""")
        values.prepare(self._cells)
        values.read_times(connection, "lone", ["cell"])
        values.read_periods(connection, "lone", ["cell"])
        # Digits alone would read as a serial number, and are rather an id.
        connection.execute(r"""
            update lone set is_date = true where regexp_matches(cell, '\D') and (
                iso_time(cell) is not null or cell in (select cell from periods)
                or cell in (select cell from times where coalesce(dmy, mdy) is not null))""")
        # Above the header, a name is the first heading only if the header comes again under others.
        connection.execute(f"""
            delete from lone where row_no < 0 and (
                exists (from lone where row_no between 0 and {self._first_row})
                or not exists (
                    from lone as later inner join (
                        select row_no, lead(is_header) over (order by row_no) as is_above_header
                        from outline where row_no >= 0) using (row_no)
                    where if(lone.is_date, later.is_date, is_above_header)
                        and later.row_no < {self._last_row}))""")

    def _add_unlabelled(self, place: int) -> None:
        """Adds the lone cells of a column that plainly differ from what its other rows hold."""
        data = self._data_in(place)
        forms, are_codes = sql.row(
            self._connection,
            f"select count(distinct form_of(cell)), avg(is_code(cell)::int) >= {MOST} from {data}",
        )
        if not forms and _names_any(self._own_column(place) or "", ["order_id"]):
            # These are orders above their lines, and one that has no line yet is an order too.
            return
        # A name among products' codes is one more product, unless the list begins with a heading.
        may_begin_later = not _names_any(self._name_of(place) or "", ["variant_id"]) or sql.value(
            self._connection, "select exists (from headings)"
        )
        unlike = f"""(from lone
            where place = {place} and form_of(cell) not in (select form_of(cell) from {data}))"""
        for is_date in (True, False):
            rows = f"(from {unlike} where is_date = {is_date})"
            count, is_at_top, has_names, has_words = sql.row(
                self._connection,
                rf"""select count(*), min(row_no) < {self._first_row}, bool_or(not is_code(cell)),
                    bool_or(regexp_matches(cell, if(is_code(cell), ' .* ', '\p{{Ll}}| ')))
                from {rows} where row_no < {self._last_row}""",
            )
            is_first_column = place <= self._first_place
            if is_date:
                are_headings = is_at_top or (is_first_column and count > 1)
            elif not forms:
                are_headings = self._is_wide and is_at_top
            else:
                stand_out = has_words and may_begin_later
                if is_at_top:
                    stand_out = has_words or has_names or (forms == 1 and count > 1)
                are_headings = self._is_wide and is_first_column and are_codes and stand_out
            # Dates that begin only further down may as well belong to the rows above them.
            if are_headings and is_date and is_at_top:
                self._connection.execute(
                    f"insert into headings select '{DATE}', row_no, place, cell from {rows}"
                )
            elif are_headings:
                self._add_names(rows)

    def _add_names(self, rows: str) -> None:
        """Adds lone cells as headings. Names that stand one above the other are levels."""
        at_top = f"select greatest(count(*), 1) from {rows} where row_no < {self._first_row}"
        levels = min(sql.value(self._connection, at_top), MOST_LEVELS)
        # Names further left are further out, and the innermost level is always plain `Heading`.
        self._connection.execute(f"""
            update headings
            set level = '{NAME} ' || (coalesce(try_cast(level[-1] as int), 1) + {levels})
            where regexp_full_match(level, '{NAME}( \\d)?');

            insert into headings
            select if(height between 2 and {levels}, '{NAME} ' || height, '{NAME}'),
                row_no, place, cell
            from (
                select lone.*, count(*) over (partition by below.row_no order by lone.row_no desc)
                    as height
                from {rows} as lone asof left join (from outline where filled > 1) as below
                    on lone.row_no < below.row_no)""")

    def _data_in(self, place: int) -> str:
        """SQL for what the rows of data hold in a column. A group's sum may repeat its name."""
        return f"""(
            select texts[{place}] as cell from outline
            where is_full and row_no >= 0 and row_no not in (select row_no from headings)
                and cell is not null
                and cell not in (select cell from lone where place = {place})
                and not regexp_full_match(cell, '{TOTAL}'))"""

    def _own_column(self, place: int) -> str | None:
        has_data = sql.value(self._connection, f"select exists (from {self._data_in(place)})")
        return None if has_data else self._name_of(place)

    def _name_of(self, place: int) -> str | None:
        header = self._cells.header
        return header[place - 1] if place <= len(header) else None

    @property
    def _is_wide(self) -> bool:
        return len(self._cells.header) >= FEWEST_COLUMNS
