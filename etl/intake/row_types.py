"""Tells a file's sales from its returns and from the rows to ignore, such as quotes.

This comes after the values are typed, because the question about a code shows its sums.
"""

from dataclasses import replace

from etl import column_aliases
from etl.intake import remembered, row_sums, row_type_column, row_type_words, words
from etl.intake.row_type_words import FIELD, IGNORE, MOST_CODES, RETURN, SALE
from etl.intake.stages import Mapped, Typed
from etl.problems import Action, Code, FileWarning, Question, Remedy, WarningKind, refusal
from etl.questions import Answers
from etl.readers.cells import Cells
from etl.store import returns_among_orders
from etl.store.log import Log
from warehouse import sql
from warehouse.catalogue.datasets import LINE_FIELDS, LINE_OR_ORDER_FIELDS, ORDER
from workspace import settings
from workspace.directions import Direction
from workspace.plurals import counted, some

NAME = "row_types"
CHOICES = {"all": "All the codes without a meaning are sales. This is remembered."}
LABELS = {SALE: "Sales", RETURN: "Returns", IGNORE: "Ignored"}
MOST_NAMED = 10
# The tables that hold the rows which are taken out of `typed`.
IGNORED_ROWS, RETURNED_ROWS = "ignored_rows", "returned_rows"
# A return stays a bad row if one of these cannot be read. Its other cells are not stored.
RETURN_VALUES = ("units_ordered", "line_value", "unit_price", "order_value", "order_date")
# A row whose cells have slipped or are cut off says nothing, and stays to be listed as bad.
WHOLE_ROWS = "typed where row_no not in (select row_no from bad where field = '')"


def sort_out(log: Log, cells: Cells, mapped: Mapped, typed: Typed, answers: Answers) -> Typed:
    """Leaves in `typed` only the rows that are stored. The row type itself is not."""
    connection = cells.connection
    if FIELD not in typed.dataset.fields:
        return typed
    unused = row_type_column.warn_of_unused(cells, typed.import_config)
    typed = replace(typed, warnings=[*typed.warnings, *unused])
    if FIELD in typed.fields:
        typed = _with_meanings(log, connection, mapped, typed, answers)
        _set_aside(connection, IGNORED_ROWS, _is_of_type(typed, IGNORE))
    if typed.dataset.direction is Direction.INBOUND:
        typed = _take_back_returns_to_suppliers(connection, typed)
    elif typed.dataset.units:
        _make_returns_negative(connection, typed)
    else:
        typed = _set_returns_aside(log, connection, typed)
    # A pull may hold only the one row that has changed.
    if not (cells.pull or typed.return_fields):
        _refuse_if_emptied(connection, typed)
    return replace(
        typed, fields=[name for name in typed.fields if name not in typed.dataset.unstored_fields]
    )


def is_known_return(connection: sql.Connection, typed: Typed) -> str | None:
    """SQL for whether a row is a return, before any code is asked about, if the file has one."""
    if FIELD not in typed.fields:
        return None
    column = next(iter(typed.import_config.mapping.get(FIELD, [])), FIELD)
    codes = [code for code in _codes(connection, typed, column) if code.meaning == RETURN]
    return _is_of_type(replace(typed, row_types=codes), RETURN) if codes else None


def _refuse_if_emptied(connection: sql.Connection, typed: Typed) -> None:
    kinds = (WarningKind.HOW_READ, WarningKind.ROW_TYPES)
    notes = [str(each) for each in typed.warnings if each.kind in kinds]
    if notes and not sql.value(connection, "select exists (from typed)"):
        facts = " ".join([f"No row is left to store as {typed.dataset.label.lower()}.", *notes])
        remedy = Remedy(Action.EXPLAIN_WORD, FIELD, "if a word means something else")
        raise refusal(facts, *([remedy] if typed.row_types else []))


def _with_meanings(
    log: Log, connection: sql.Connection, mapped: Mapped, typed: Typed, answers: Answers
) -> Typed:
    """Gives each code its meaning, and asks for those that have none."""
    column = next(iter(typed.import_config.mapping.get(FIELD, [])), FIELD)
    codes, is_inbound = (
        _codes(connection, typed, column),
        typed.dataset.direction is Direction.INBOUND,
    )
    if unknown := [code.word for code in codes if code.meaning is None]:
        is_in_doubt = len(codes) > 1 or _is_new_to_layout(mapped, unknown[0])
        has_doubtful_code = not mapped.earlier and any(map(row_type_words.is_doubtful, unknown))
        if is_in_doubt and (
            has_doubtful_code or not _are_other_codes_sales(log, mapped, column, answers)
        ):
            facts = (
                f"The column {column} says what kind of row each is, and nothing is known about "
                f"{some(unknown, MOST_NAMED)}."
            )
            title = "Which rows are sales, which are returns, and which are to be ignored?"
            if is_inbound:
                facts += " Choose sale for goods that are ordered or come in."
            answers.to(Question(NAME, facts, title, CHOICES, FIELD, tuple(codes)))
        codes = [replace(code, meaning=code.meaning or SALE) for code in codes]
        # As words they are remembered, and a later file's new code is told from them.
        known = words.combined(typed.import_config.words, {FIELD: dict.fromkeys(unknown, SALE)})
        typed = replace(
            typed, import_config=typed.import_config.model_copy(update={"words": known})
        )
    tally = _tally(column, codes, is_inbound)
    return replace(typed, row_types=codes, warnings=[*typed.warnings, *tally])


def _codes(connection: sql.Connection, typed: Typed, column: str) -> list[Code]:
    """Lists the file's codes, the commonest first, with the meanings that are known."""
    found = connection.execute(f"""
        select min({FIELD}), lower({FIELD}), count(*) from {WHOLE_ROWS} and {FIELD} is not null
        group by 2 order by 3 desc, 1 limit {MOST_CODES + 1}""").fetchall()
    if len(found) > MOST_CODES:
        facts = f"{column} has more than {MOST_CODES} different values, so they are no row types."
        raise refusal(facts, Remedy(Action.UNMAP, FIELD))
    spellings = [word for word, _, _ in found]
    meanings = row_type_words.usual_meanings(spellings, typed.dataset.name)
    if "quantity" in typed.fields and column_aliases.fits_alias(column, "{any_status}"):
        meanings |= dict.fromkeys(_undone_sales(connection, meanings), IGNORE)
    meanings |= words.given_for(typed.import_config, FIELD, spellings)
    sums = row_sums.in_words(connection, WHOLE_ROWS, typed.fields, f"lower({FIELD})")
    return [Code(word, rows, sums[key], meanings[word]) for word, key, rows in found]


def _undone_sales(connection: sql.Connection, meanings: dict[str, str | None]) -> list[str]:
    """Finds the statuses, such as `Refunded`, that stand on the sale itself and not on its return.

    Such a sale comes to nothing, where a return would take its units off other sales.
    """
    query = f"select min(quantity) >= 0 from typed where lower({FIELD}) = lower(?)"
    returns = [word for word, meaning in meanings.items() if meaning == RETURN]
    return [word for word in returns if sql.value(connection, query, [word])]


def _are_other_codes_sales(log: Log, mapped: Mapped, column: str, answers: Answers) -> bool:
    """Whether the codes without a meaning are sales, as they would be without a return beside them.

    That holds for kinds of order, such as `Bulk`, and in a layout that has always taken them.
    """
    if mapped.import_config.mapping.get("order_type") == [column]:
        return True
    is_chosen = FIELD in answers.asked.mapping
    return not is_chosen and remembered.has_taken_any_row_type(log, mapped, column)


def _is_new_to_layout(mapped: Mapped, word: str) -> bool:
    """Whether earlier files of the layout had row types, and this was not one of their sales."""
    if mapped.earlier is None or FIELD not in mapped.earlier.reading.mapping:
        return False
    return words.given_for(mapped.earlier.reading, FIELD, [word]).get(word) != SALE


def _tally(column: str, codes: list[Code], is_inbound: bool) -> list[FileWarning]:
    """Says how many rows each type took, unless all are sales."""
    if all(code.meaning == SALE for code in codes):
        return []
    sentences = [f"The rows are told apart by {column}."]
    for meaning, label in (LABELS | ({SALE: "Goods in"} if is_inbound else {})).items():
        if own := [code for code in codes if code.meaning == meaning]:
            rows = counted(sum(code.rows for code in own), "row")
            sentences.append(f"{label}: {rows} ({some([code.word for code in own], MOST_NAMED)}).")
    return [FileWarning(WarningKind.HOW_READ, " ".join(sentences))]


def _is_of_type(typed: Typed, meaning: str) -> str:
    """SQL for whether a row's code has this meaning."""
    own = [sql.literal(code.word) for code in typed.row_types if code.meaning == meaning]
    listed = sql.listed(f"lower({word})" for word in own)
    return f"lower({FIELD}) in ({listed})" if own else "false"


def _make_returns_negative(connection: sql.Connection, typed: Typed) -> None:
    """Lets a return come off the units sold, whichever sign the file gives it."""
    if (units := typed.dataset.units) in typed.fields:
        is_return = _is_of_type(typed, RETURN)
        connection.execute(f"update typed set {units} = -{units} where {units} > 0 and {is_return}")


def _set_returns_aside(log: Log, connection: sql.Connection, typed: Typed) -> Typed:
    """Moves the returns among orders or lines to the table `typed_returns`."""
    is_return = f"{_is_of_type(typed, RETURN)} or {returns_among_orders.is_negative(typed.fields)}"
    is_unreadable = f"row_no in (select row_no from bad where field in {RETURN_VALUES})"
    count = _set_aside(connection, RETURNED_ROWS, f"({is_return}) and not {is_unreadable}")
    if not count:
        return typed
    fields, rows = returns_among_orders.as_returns(
        _with_own_values(typed), typed.fields, typed.import_config, settings.load(log.workspace)
    )
    connection.execute(f"create or replace table typed_returns as {rows}")
    _keep_order_fields(connection, typed)
    [sums] = row_sums.in_words(connection, RETURNED_ROWS, typed.fields, signed=False).values()
    facts = FileWarning(WarningKind.HOW_READ, f"Stored as returns, and not as orders: {sums}.")
    return replace(typed, return_fields=fields, warnings=[*typed.warnings, facts])


def _take_back_returns_to_suppliers(connection: sql.Connection, typed: Typed) -> Typed:
    """Makes a returned receipt negative, and leaves out a return among lines that were ordered."""
    is_return = _is_of_type(typed, RETURN)
    if typed.dataset.has_receipts(typed.fields) and "units_picked" in typed.fields:
        connection.execute(f"update typed set units_picked = -abs(units_picked) where {is_return}")
        is_return = "false"
    is_negative = "units_ordered < 0" if "units_ordered" in typed.fields else "false"
    if not _set_aside(connection, IGNORED_ROWS, f"{is_return} or {is_negative}"):
        return typed
    [sums] = row_sums.in_words(connection, IGNORED_ROWS, typed.fields, signed=False).values()
    facts = FileWarning(WarningKind.HOW_READ, f"Left out as returns to suppliers: {sums}.")
    return replace(typed, warnings=[*typed.warnings, facts])


def _with_own_values(typed: Typed) -> str:
    """SQL for the returned rows, without a value that is only repeated from their order."""
    if "order_value" not in typed.fields or not typed.dataset.has_lines(typed.fields):
        return f"from {RETURNED_ROWS}"
    return f"""
        select * replace (if(
            (order_value < 0 or {_is_of_type(typed, RETURN)}) and not exists (
                from typed where typed.order_id = returned.order_id
                    and typed.order_value = returned.order_value),
            order_value, null) as order_value)
        from {RETURNED_ROWS} as returned"""


def _keep_order_fields(connection: sql.Connection, typed: Typed) -> None:
    """Gives an order what only its negative lines said about it, such as its total.

    Many exports write that on the first line alone. A credit note's total and date are its own.
    """
    of_lines = (*ORDER, *LINE_FIELDS, *LINE_OR_ORDER_FIELDS, *typed.dataset.unstored_fields)
    names = [name for name in typed.fields if name not in of_lines]
    if not (typed.dataset.has_lines(typed.fields) and names):
        return
    firsts = sql.listed(f"arg_min({name}, row_no) as {name}" for name in names)
    lacking = sql.listed(
        f"if(count(typed.{name}) = 0, any_value(negative.{name}), null) as {name}" for name in names
    )
    filled = sql.listed(f"{name} = coalesce(typed.{name}, lacking.{name})" for name in names)
    connection.execute(f"""
        update typed set {filled} from (
            select company_id, order_id, {lacking} from typed inner join (
                select company_id, order_id, {firsts} from {RETURNED_ROWS}
                where ({_is_of_type(typed, RETURN)}) is not true group by all
            ) as negative using (company_id, order_id)
            group by company_id, order_id
        ) as lacking
        where typed.company_id = lacking.company_id and typed.order_id = lacking.order_id""")


def _set_aside(connection: sql.Connection, table: str, condition: str) -> int:
    """Moves rows from `typed` to a table of their own, and counts them. None of them is bad."""
    create = f"create or replace table {table} as from {WHOLE_ROWS} and ({condition})"
    count: int = sql.value(connection, create)
    if count:
        connection.execute(f"""
            delete from bad where row_no in (select row_no from {table});
            delete from typed where row_no in (select row_no from {table})""")
    return count
