"""Turns the text of a file's mapped columns into typed rows, and finds the bad ones.

Leaves the tables `typed` (row_no and the fields) and `bad` (row_no, field, reason), and the view
`mapped` with the same fields as text.
"""

from dataclasses import dataclass

from etl import absurd_numbers, shopify, spellings, values
from etl.profile import CLOCK
from etl.questions import Answers, NoTimeZone
from etl.reading.cells import Cells
from etl.records import Reading
from etl.values import Remembered
from warehouse import datasets, sql
from warehouse.datasets import DEFAULTED_FIELDS, Dataset
from warehouse.fields import FIELDS, Kind
from workspace.errors import Refused

MOST_WORDS_LISTED = 5
# Leaving out a position for this would do more harm than going without it.
EMPTY_IF_UNREADABLE = ("last_sale_date",)
# The latest of these says how far the data goes. Tomorrow may be today in another time zone.
PAST_DAYS = (("stock_snapshot", "snapshot_date"), ("sales", "sale_date"))


@dataclass
class Typed:
    fields: list[str]
    reading: Reading
    notes: list[str]


def type_rows(
    cells: Cells, reading: Reading, answers: Answers, remembered: Remembered, has_zone: bool
) -> Typed:
    connection, target = cells.connection, datasets.get(str(reading.dataset))
    texts = _texts(cells, target, reading)
    _create_mapped(connection, texts)
    times = [name for name in texts if FIELDS[name].kind.is_time]
    numbers = [name for name in texts if FIELDS[name].kind.is_number]
    native = [name for name in numbers if cells.numeric & set(reading.mapping.get(name, []))]
    # The cells of a row that is too long have slipped, so they are no evidence of anything.
    source = "mapped where not has_extra_cells"
    values.read_times(connection, source, times)
    values.read_numbers(connection, source, numbers)
    order = values.settle(connection, values.DATE_ORDER, answers, remembered)
    spelled = " or ".join(
        f"cell in (select {name} from mapped)" for name in numbers if name not in native
    )
    among = (spelled or "false") if native else "true"
    mark = values.settle(connection, values.DECIMAL, answers, remembered, among)
    if not has_zone:
        _refuse_offsets(connection)
    currency = None if "currency" in texts else _currency_by_sign(connection)
    if currency and "currency" in target.fields:
        texts["currency"] = sql.literal(currency)
        _create_mapped(connection, texts)

    notes = [note for name in times for note in _emptied_words(connection, name, order or "dmy")]
    expressions = {name: _expression(name, order or "dmy") for name in texts}
    for name in [name for name in times if FIELDS[name].kind is Kind.DAY]:
        if _has_only_midnights(connection, name):
            expressions[name] = f"written_time({expressions[name]}.wall, null::smallint)"
    for name in numbers:
        way = "point" if name in native else mark or "point"
        expressions[name], note = _number(connection, name, way)
        notes += note
    _store(cells, target, expressions)
    reading = reading.model_copy(update={"date_order": order, "decimal": mark})
    return Typed(list(texts), reading, notes)


def _create_mapped(connection: sql.Connection, texts: dict[str, str]) -> None:
    connection.execute(f"""
        create or replace view mapped as
        select rowid as row_no, has_extra_cells,
            {sql.listed(f"{text} as {name}" for name, text in texts.items())}
        from cells where rowid not in (select row_no from furniture)""")


def _texts(cells: Cells, target: Dataset, reading: Reading) -> dict[str, str]:
    texts = {}
    for name, columns in reading.mapping.items():
        sources = [cells.column(column) for column in columns]
        if len(sources) > 1:
            query = f"select bool_or(regexp_full_match({sources[0]}, ?)) from cells"
            is_clock_first = sql.value(cells.connection, query, [CLOCK])
            day, clock = reversed(sources) if is_clock_first else sources
            sources = [f"day_and_clock({day}, {clock})"]
        texts[name] = sources[0]
    if shopify.is_export(cells.header):
        texts |= shopify.derived(cells, reading.mapping)
    for name, constant in reading.constants.items():
        texts[name] = f"nullif({sql.literal(constant.strip())}, '')"
    amounts = reading.mapping.get("order_value") or reading.mapping.get("line_value")
    currency = spellings.currency_in(amounts[0]) if amounts else None
    if currency and "currency" in target.fields:
        texts.setdefault("currency", sql.literal(currency))
    for name in DEFAULTED_FIELDS:
        if name in target.fields:
            texts[name] = f"coalesce({texts.get(name, 'null')}, 'default')"
    return {name: texts[name] for name in target.fields if name in texts}


def _refuse_offsets(connection: sql.Connection) -> None:
    cell = sql.value(connection, "select min(cell) from times where offset_min <> 0")
    if cell:
        raise NoTimeZone(cell)


def _currency_by_sign(connection: sql.Connection) -> str | None:
    """The currency that the amounts carry, so that no other file's are added to them."""
    found = connection.execute("""
        select currency_of(currency_sign), min(cell) from numbers
        where currency_sign is not null and coalesce(point, comma) is not null
        group by all order by 2""").fetchall()
    if len(found) > 1:
        raise Refused(
            f"The amounts are in several currencies, such as {found[0][1]!r} and {found[1][1]!r}, "
            "and must not be added up. Give the file a currency column."
        )
    return found[0][0] if found else None


def _has_only_midnights(connection: sql.Connection, name: str) -> bool:
    """Then the values name days, whatever offset the exporting system attached to them."""
    query = f"""
        select bool_and(coalesce(dmy, mdy)::time = time '00:00:00') from times
        where offset_min is not null and cell in (select {name} from mapped)"""
    return bool(sql.value(connection, query))


def _emptied_words(connection: sql.Connection, name: str, date_order: str) -> list[str]:
    is_emptied = f"{date_order} is null" if name in EMPTY_IF_UNREADABLE else "is_empty"
    words = connection.execute(f"""
        select cell, count(*) as cells from mapped
        inner join (from times where {is_emptied}) as words on mapped.{name} = words.cell
        group by cell order by cells desc, cell""").fetchall()
    listed = sql.listed(f"{word!r} ({count:,})" for word, count in words[:MOST_WORDS_LISTED])
    more = f" and {len(words) - MOST_WORDS_LISTED:,} more" * (len(words) > MOST_WORDS_LISTED)
    return [f"Read as empty in {name}: {listed}{more}."] if words else []


def _expression(name: str, date_order: str) -> str:
    kind = FIELDS[name].kind
    if kind.is_time:
        wall = f"coalesce(iso_time(mapped.{name}), {name}_read.{date_order})"
        return f"written_time({wall}, {name}_read.offset_min)"
    return f"flag(mapped.{name})" if kind is Kind.FLAG else f"mapped.{name}"


def _number(connection: sql.Connection, name: str, way: str) -> tuple[str, list[str]]:
    kind, number, notes = FIELDS[name].kind, f"{name}_read.{way}", []
    if kind in (Kind.PERCENT, Kind.SHARE):
        largest = sql.value(
            connection,
            f"""select max(abs({way})) from numbers
            where not is_percent and cell in (select {name} from mapped)""",
        )
        # A spreadsheet holds a cell that shows 45% as 0.45.
        is_fraction = largest is not None and largest <= 1
        percent = f"if({name}_read.is_percent, {number}, {number} * {100 if is_fraction else 1})"
        number = f"round({percent}{' / 100' * (kind is Kind.SHARE)}, 10)"
        if largest and is_fraction == (kind is Kind.PERCENT):
            notes.append(f"{name} is read as {'fractions of 1' if is_fraction else 'percent'}.")
    elif kind is Kind.MONEY:
        number = f"if({name}_read.is_percent, null, {number})"
    limit = absurd_numbers.limit(name)
    return f"if(abs({number}) < {limit}, {number}, null)::{kind.sql_type}", notes


def _store(cells: Cells, target: Dataset, expressions: dict[str, str]) -> None:
    joins, problems = [], []

    def problem(condition: str, name: str, reason: str) -> None:
        problems.append(f"when {condition} then {sql.literal(f'{name}|{reason}')}")

    problem(
        "mapped.has_extra_cells",
        "",
        "has more cells than the header; a value may hold the separator without quotes",
    )
    if cells.cut_row_no is not None:
        reason = "has fewer cells than the header and no line end, so the file seems to be cut off"
        problem(f"mapped.row_no = {cells.cut_row_no}", "", reason)
    for name in expressions:
        kind, text = FIELDS[name].kind, f"mapped.{name}"
        is_empty = f"is_gap({text})"
        if kind.is_time or kind.is_number:
            table = "times" if kind.is_time else "numbers"
            joins.append(f"left join {table} as {name}_read on {text} = {name}_read.cell")
            is_empty = f"{name}_read.is_empty"
        if kind.is_number:
            limit = absurd_numbers.limit(name)
            is_large = f"greatest(abs({name}_read.point), abs({name}_read.comma)) >= {limit}"
            reason = f"is too large for {name}, which must be below {limit:,}"
            problem(f"{name}_typed is null and {is_large}", name, reason)
        if kind is not Kind.TEXT and name not in EMPTY_IF_UNREADABLE:
            unread = f"{name}_typed is null and {text} is not null and {is_empty} is not true"
            problem(unread, name, f"cannot be read as {_EXPECTED.get(kind, 'a number')}")
        if (target.name, name) in PAST_DAYS:
            problem(f"local_day({name}_typed) > current_date + 1", name, "is after tomorrow")
        if name in target.required:
            problem(f"{name}_typed is null", name, "is required")
        if name in target.key and kind is Kind.TEXT:
            rounded = (
                f"contains({text}, 'E+') and regexp_full_match({text}, '\\d[.,]\\d+E\\+\\d\\d')"
            )
            problem(rounded, name, "is an id that a spreadsheet has rounded; export it as text")
    cells.connection.execute(f"""
        create or replace table typed as
        select row_no, {sql.listed(f"{name}_typed as {name}" for name in expressions)}, problem
        from (
            select mapped.row_no,
                {sql.listed(f"{value} as {name}_typed" for name, value in expressions.items())},
                case {" ".join(problems)} end as problem
            from mapped {" ".join(joins)});

        create or replace table bad as
        select row_no, split_part(problem, '|', 1) as field, split_part(problem, '|', 2) as reason
        from typed where problem is not null""")


_EXPECTED = {
    Kind.TIME: "a date",
    Kind.DAY: "a date",
    Kind.MONEY: "an amount",
    Kind.FLAG: "yes or no",
}
