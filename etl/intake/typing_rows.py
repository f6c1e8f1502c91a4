"""Turns each field's text into its type, and finds the rows that cannot be read."""

from collections.abc import Iterator
from dataclasses import replace

from etl.intake import scales, values
from etl.intake import texts as text_stage
from etl.intake.shaping import filling
from etl.intake.stages import Texts, Typed
from etl.intake.values import Remembered, date_orders
from etl.problems import Action, FileWarning, Remedy, WarningKind, refusal
from etl.questions import Answers
from etl.readers.cells import ERROR_MARK, UNCALCULATED_MARK, Cells
from etl.store.records import ImportConfig
from warehouse import sql
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import PRODUCT_AMOUNTS, Dataset
from warehouse.catalogue.fields import FIELDS, Field, Kind
from workspace.errors import Refused

MOST_WORDS_LISTED = 5
# Leaving out a position for this would do more harm than going without it.
EMPTY_IF_UNREADABLE = ("last_sale_date",)
# By field: a rate this high is as unlikely as a file whose rates are all below 1%.
SELDOM_FROM_PCT = {"commission_pct": 50}
EXPECTED = {
    Kind.TIME: "a date",
    Kind.DAY: "a date",
    Kind.MONEY: "an amount",
    Kind.FLAG: "yes or no",
}
IS_REQUIRED, UNREADABLE = "is required", "cannot be read as"
TOO_MANY_CELLS = "has more cells than the header; a value may hold the separator without quotes"
FORMULA_ERRORS = rf"{ERROR_MARK}|#(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|BEZUG|WERT)!|#NAME\?|#{{4,}}"
FAILED = "is the error of a formula; mend it in the spreadsheet"
NOT_CALCULATED = "is a formula that was never calculated; open the workbook, and save it again"
LACKS_YEAR = "is a date without a year; export it with its year"
CUT_OFF = "has fewer cells than the header and no line end, so the file seems to be cut off"


def type_rows(
    cells: Cells,
    texts: Texts,
    import_config: ImportConfig,
    answers: Answers,
    remembered: Remembered,
    time_zone: str | None,
) -> Typed:
    connection = cells.connection
    times = [name for name in texts.sources if FIELDS[name].kind.is_time]
    numbers = [name for name in texts.sources if FIELDS[name].kind.is_number]
    numbers += texts.addends
    amounts = {
        kept.amount_stored_as(name): [column] for column, name in import_config.amount_names.items()
    }
    # The cells of a row that is too long have slipped, so they are no evidence of anything.
    values.read_times(connection, "texts where not has_extra_cells", times)
    values.read_numbers(connection, "texts where not has_extra_cells", [*numbers, *amounts])

    date_order = date_orders.resolve(connection, answers, remembered)
    # What the file itself holds as a number has no decimal mark to settle.
    columns = {name: import_config.mapping.get(name, []) for name in numbers} | amounts
    native = [name for name in columns if cells.numeric & set(columns[name])]
    among = _is_in([name for name in columns if name not in native]) if native else "true"
    decimal = values.resolve(connection, values.DECIMAL, answers, remembered, among)
    with_offsets = [name for name in times if _has_telling_offsets(connection, name)]
    if time_zone is None:
        _refuse_offsets(connection, with_offsets)
    if texts.dataset.units in numbers:
        _refuse_money_as_units(connection, str(texts.dataset.units))
    if "currency" not in texts.sources:
        texts = _with_currency_by_sign(connection, texts, _is_in(numbers) if amounts else "true")

    expressions, warnings = {}, texts.warnings + scales.warnings(import_config)
    for name in texts.sources:
        if name in times:
            expressions[name] = _time(name, date_order or "dmy", name in with_offsets)
            warnings += _emptied_words(connection, name, import_config, date_order or "dmy")
        elif name in numbers:
            mark = "point" if name in native else decimal or "point"
            factor = import_config.scales.get(name, 1)
            expressions[name], scale_warnings = _number(connection, FIELDS[name], mark, factor)
            warnings += scale_warnings
        else:
            expressions[name] = _flag_or_text(FIELDS[name])
    _create_tables(cells, texts, expressions, import_config.scales)
    import_config = import_config.model_copy(update={"date_order": date_order, "decimal": decimal})
    return Typed(
        texts.dataset, list(texts.sources), import_config, warnings, _remedies(cells, import_config)
    )


def _is_in(names: list[str]) -> str:
    """SQL for whether a parsed cell stands in one of these columns."""
    return sql.any_of(f"cell in (select {name} from texts)" for name in names)


def _remedies(cells: Cells, import_config: ImportConfig) -> tuple[Remedy, ...]:
    faults = cells.connection.sql("select distinct field, reason from bad order by all").fetchall()
    remedies = []
    for name, reason in faults:
        if reason == IS_REQUIRED and FIELDS[name].kind is Kind.TEXT:
            for column in import_config.mapping.get(name, []):
                remedies += filling.advice(cells, column)
        elif reason.startswith(UNREADABLE) and not FIELDS[name].kind.is_time:
            remedies.append(Remedy(Action.EXPLAIN_WORD, name, "if a word stands for a value"))
    return tuple(remedies)


def _has_telling_offsets(connection: sql.Connection, name: str) -> bool:
    """Whether a column's offsets from UTC mean something.

    A column that is all midnights names days, whatever offset its system attached to them.
    """
    query = f"""
        select bool_or(offset_min is not null)
            and bool_or(coalesce(iso_time({name}), dmy, mdy, ymd)::time <> time '00:00:00')
        from texts left join times on {name} = cell"""
    has_any = sql.value(connection, "select exists (from times where offset_min is not null)")
    return bool(has_any and sql.value(connection, query))


def _refuse_offsets(connection: sql.Connection, fields: list[str]) -> None:
    query = f"select min(cell) from times where offset_min <> 0 and ({_is_in(fields)})"
    if cell := sql.value(connection, query):
        raise refusal(
            f"The file has times with an offset, such as {cell!r}, and no time zone is set, so "
            "it is unclear which day they fall on.",
            Remedy(Action.SET_TIME_ZONE),
        )


def _refuse_money_as_units(connection: sql.Connection, field: str) -> None:
    query = f"""select min(cell) from numbers where currency_sign is not null
        and coalesce(point, comma) is not null and cell in (select {field} from texts)"""
    if cell := sql.value(connection, query):
        raise Refused(
            f"The figures are amounts of money, such as {cell!r}, and stock and sales are counted "
            "in units. Export the quantities."
        )


def _with_currency_by_sign(connection: sql.Connection, texts: Texts, among: str) -> Texts:
    """Adds the currency that the amounts carry, so that no other file's are added to them."""
    found = connection.execute(f"""
        select currency_of(currency_sign), min(cell) from numbers
        where currency_sign is not null and coalesce(point, comma) is not null and ({among})
        group by all order by 2""").fetchall()
    if len(found) == 1 and "currency" in texts.dataset.fields:
        return text_stage.with_constant(connection, texts, "currency", found[0][0])
    if len(found) < 2:
        return texts
    facts = f"The amounts are in several currencies, such as {found[0][1]!r} and {found[1][1]!r}"
    if texts.dataset.parent != "products":
        raise Refused(f"{facts}, and must not be added up. Give the file a currency column.")
    # A count goes in without its products' costs and prices, for which zero is no value.
    warning = FileWarning(WarningKind.READ_AS_EMPTY, f"{facts}, and are not taken.")
    for name in texts.sources.keys() & PRODUCT_AMOUNTS:
        texts = text_stage.with_constant(connection, texts, name, "0")
    return replace(texts, warnings=[*texts.warnings, warning])


def _flag_or_text(field: Field) -> str:
    text = f"texts.{field.name}"
    if field.choices:
        cases = (f"when plain('{choice}') then '{choice}'" for choice in field.choices)
        return f"case plain({text}) {' '.join(cases)} end"
    return f"flag({text})" if field.kind is Kind.FLAG else text


def _time(name: str, date_order: str, has_offsets: bool) -> str:
    offset = f"{name}_read.offset_min" if has_offsets else "null::smallint"
    return f"written_time(coalesce(iso_time(texts.{name}), {name}_read.{date_order}), {offset})"


def _emptied_words(
    connection: sql.Connection, name: str, import_config: ImportConfig, date_order: str
) -> list[FileWarning]:
    is_emptied = f"{date_order} is null" if name in EMPTY_IF_UNREADABLE else "is_empty"
    if not sql.value(connection, f"select count(*) from times where {is_emptied}"):
        return []
    words = connection.execute(f"""
        select cell, count(*) as cells from texts
        inner join (from times where {is_emptied}) as words on texts.{name} = words.cell
        group by cell order by cells desc, cell""").fetchall()
    if not words:
        return []
    facts = f"Read as empty in {import_config.source_of(name)}: {with_counts(words)}."
    return [FileWarning(WarningKind.READ_AS_EMPTY, facts)]


def with_counts(words: list[tuple[str, int]]) -> str:
    """Lists the first few words, each with the number of its cells."""
    listed = sql.listed(f"{word!r} ({count:,})" for word, count in words[:MOST_WORDS_LISTED])
    more = len(words[MOST_WORDS_LISTED:])
    return f"{listed} and {more:,} more" if more else listed


def _number(
    connection: sql.Connection, field: Field, mark: str, factor: float
) -> tuple[str, list[FileWarning]]:
    name, kind = field.name, field.kind
    number, warnings = f"{name}_read.{mark}", []
    if kind in (Kind.PERCENT, Kind.SHARE):
        largest = sql.value(
            connection,
            f"""select max(abs({mark})) from numbers
            where not is_percent and cell in (select {name} from texts)""",
        )
        # A spreadsheet holds a cell that shows 45% as 0.45.
        is_fraction = largest is not None and largest <= 1 and 100 * largest < field.limit
        if is_fraction and 100 * largest >= SELDOM_FROM_PCT.get(name, field.limit):
            raise Refused(
                f"A {name} of {largest:g} could be {100 * largest:g}% or {largest:g}%. "
                "Write the rates with a percent sign, and save the file as CSV."
            )
        percent = f"if({name}_read.is_percent, {number}, {number} * {100 if is_fraction else 1})"
        number = f"round({percent} / 100, 10)" if kind is Kind.SHARE else f"round({percent}, 10)"
        if largest and is_fraction == (kind is Kind.PERCENT):
            scale = "fractions of 1" if is_fraction else "percent"
            warnings.append(FileWarning(WarningKind.SCALE_ASSUMED, f"{name} is read as {scale}."))
    elif kind is Kind.MONEY:
        number = f"if({name}_read.is_percent, null, {number})"
    is_in_range, scaled = (
        f"abs({number}) < {field.limit / factor}",
        scales.multiplied(number, factor),
    )
    return f"if({is_in_range}, {scaled}, null)::{kind.sql_type}", warnings


def _create_tables(
    cells: Cells, texts: Texts, expressions: dict[str, str], factors: dict[str, float]
) -> None:
    # Each is a condition, the field that it is about, and the reason. The first that holds counts.
    faults = [("texts.has_extra_cells", "", TOO_MANY_CELLS)]
    if cells.cut_row_no is not None:
        faults.append((f"{cells.source_row_no('texts.row_no')} = {cells.cut_row_no}", "", CUT_OFF))
    joins = []
    for name in expressions:
        own = _faults_of(FIELDS[name], texts.dataset, factors.get(name, 1))
        faults += [(test, name, reason) for test, reason in own]
        if FIELDS[name].kind.is_time or FIELDS[name].kind.is_number:
            parsed = "times" if FIELDS[name].kind.is_time else "numbers"
            joins.append(f"left join {parsed} as {name}_read on texts.{name} = {name}_read.cell")
    first_fault = " ".join(f"when {test} then {place}" for place, (test, *_) in enumerate(faults))
    described = sql.listed(
        f"({place}, {sql.literal(name)}, {sql.literal(reason)})"
        for place, (_, name, reason) in enumerate(faults)
    )
    expressions = expressions | {name: f"texts.{name}" for name in texts.kept}
    cells.connection.execute(f"""
        create or replace table typed as
        select row_no, {sql.listed(f"{name}_typed as {name}" for name in expressions)}, problem
        from (
            select texts.row_no,
                {sql.listed(f"{value} as {name}_typed" for name, value in expressions.items())},
                case {first_fault} end as problem
            from texts {" ".join(joins)});

        create or replace table bad as
        select row_no, field, reason
        from typed
        inner join (values {described}) as faults (problem, field, reason) using (problem)""")


def _faults_of(field: Field, dataset: Dataset, factor: float) -> Iterator[tuple[str, str]]:
    name, kind = field.name, field.kind
    text, is_missing = f"texts.{name}", f"{name}_typed is null"
    if name not in EMPTY_IF_UNREADABLE:
        # A CSV that was saved from a spreadsheet has the errors as they were shown.
        yield f"prefix({text}, '#') and regexp_full_match({text}, '{FORMULA_ERRORS}')", FAILED
        yield f"{text} = '{UNCALCULATED_MARK}'", NOT_CALCULATED
    if field.choices:
        yield f"{is_missing} and {text} is not null", f"is not {' or '.join(field.choices)}"
    if kind.is_number:
        size = f"greatest(abs({name}_read.point), abs({name}_read.comma))"
        reason = f"is too large for {name}, which must be below {field.limit:,}"
        yield f"{is_missing} and {size} >= {field.limit / factor}", reason
    if kind.is_time and name not in EMPTY_IF_UNREADABLE:
        yield f"{name}_read.lacks_year", LACKS_YEAR
    if kind is not Kind.TEXT and name not in EMPTY_IF_UNREADABLE:
        is_empty = f"is_gap({text})" if kind is Kind.FLAG else f"{name}_read.is_empty"
        reason = f"{UNREADABLE} {EXPECTED.get(kind, 'a number')}"
        yield f"{is_missing} and {text} is not null and {is_empty} is not true", reason
    if name == dataset.dated_by:
        # Tomorrow may be today in another time zone.
        yield f"local_day({name}_typed) > current_date + 1", "is after tomorrow"
    if name in dataset.required and name not in dataset.may_be_empty:
        yield is_missing, IS_REQUIRED
    if name in dataset.key and kind is Kind.TEXT:
        is_rounded = (
            f"contains({text}, 'E+') and regexp_full_match({text}, '\\d[.,]\\d+E\\+\\d\\d')"
        )
        yield is_rounded, "is an id that a spreadsheet has rounded; export it as text"
