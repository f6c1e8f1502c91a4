"""Makes tax and shipping the whole order's, and tells whether its value includes them."""

from etl import systems
from etl.intake import values
from etl.intake.stages import Mapped, Typed
from etl.intake.suggest import amounts, closeness
from etl.problems import Question
from etl.questions import Answers
from etl.readers.cells import Cells
from etl.store import value_includes
from etl.store.value_includes import BOTH, NEITHER, SHIPPING, TAX
from warehouse import sql
from warehouse.catalogue.datasets import TAX_AND_SHIPPING
from workspace.plurals import counted

QUESTIONS = {"tax_amount": "tax_rows", "shipping_amount": "shipping_rows"}
ONCE, ADD = "once", "add"
OF_A_LINE = "line/item/lineitem/position"
# Lines can have the same amount by chance, but hardly in more than one order in so many.
BY_CHANCE = 4
# Here a marketplace adds the tax to its prices, which elsewhere include it.
TAX_IS_ADDED_IN = ("USD", "CAD")
COMPARED_ROWS, MOST, ROUNDING = 5000, 0.8, 0.015


def add_up(cells: Cells, mapped: Mapped, typed: Typed, answers: Answers) -> None:
    """Writes the order's whole tax and shipping on each of its lines."""
    if not typed.dataset.has_lines(typed.fields):
        return
    for name in [name for name in TAX_AND_SHIPPING if name in typed.fields]:
        if _reading(cells, mapped, typed, answers, name) == ADD:
            whole = f"""select company_id, order_id, sum(amount) as amount
                from ({_lines(typed, name)}) group by all"""
        else:
            # An order whose lines differ stays as it is, and its rows are bad ones.
            whole = f"""select company_id, order_id, min({name}) as amount from typed
                where {name} <> 0 group by all having min({name}) = max({name})"""
        cells.connection.execute(f"""
            update typed set {name} = whole.amount from ({whole}) as whole
            where typed.company_id = whole.company_id and typed.order_id = whole.order_id
                and {name} <> whole.amount""")


def _lines(typed: Typed, name: str) -> str:
    """SQL for each line's `amount` and `worth`. The deliveries of one line count as one."""
    worth = ["line_value"] if "line_value" in typed.fields else []
    factors = [each for each in ("unit_price", "units_ordered") if each in typed.fields]
    worth.append(" * ".join(factors) or "null")
    line = "coalesce(line_id, 'row ' || row_no)" if "line_id" in typed.fields else "row_no"
    return f"""
        select company_id, order_id, {name} as amount, max(coalesce({sql.listed(worth)})) as worth
        from typed where problem is null and {name} is not null
        group by company_id, order_id, {line}, {name}"""


def _reading(cells: Cells, mapped: Mapped, typed: Typed, answers: Answers, name: str) -> str:
    """Says whether the amounts on an order's lines are added up or count once, or asks it."""
    differing, repeating, alike = sql.row(
        cells.connection,
        f"""select count(*) filter (differs), count(*) filter (not differs and has_other_worth),
            count(*) filter (not differs)
        from (
            select min(amount) <> max(amount) as differs,
                coalesce(min(worth) <> max(worth), true) as has_other_worth
            from ({_lines(typed, name)})
            group by company_id, order_id having count(*) filter (amount <> 0) > 1)""",
    )
    column, system = typed.import_config.source_of(name), systems.of(cells.header)
    question = Question(
        QUESTIONS[name],
        f"{column} differs between the lines of {counted(differing, 'order')}, and is the same "
        f"on those of {alike:,}.",
        f"What does {column} hold?",
        {ONCE: "The whole order's amount, counted once", ADD: "Each line's amount, added up"},
    )
    earlier = _earlier_answer(mapped, name, question.name)
    is_by_line = closeness.has(column, OF_A_LINE) or (system and system.has_amounts_by_line)
    if earlier == ADD or (is_by_line and not earlier):
        return answers.to(question, ADD)
    if differing:
        is_plain = not earlier and differing >= BY_CHANCE * repeating
        return answers.to(question, ADD if is_plain else None)
    if earlier or repeating or answers.given(question.name):
        return answers.to(question, ONCE)
    # Equal lines, or one line in each order, show nothing that is worth remembering.
    return ONCE


def _earlier_answer(mapped: Mapped, field: str, question: str) -> str | None:
    """The layout's answer to a question about a field, if that still has the same column."""
    before = mapped.earlier.reading if mapped.earlier else None
    if before and before.mapping.get(field) == mapped.import_config.mapping.get(field):
        return before.answers.get(question)
    return None


def tell_what_the_value_includes(
    cells: Cells, mapped: Mapped, typed: Typed, answers: Answers
) -> None:
    """Answers that from the file's other totals, or else from the name of the value's column."""
    mapping, name = typed.import_config.mapping, value_includes.NAME
    field = next((each for each in value_includes.VALUE_FIELDS if each in mapping), None)
    if field is None:
        return
    column, earlier = mapping[field][0], _earlier_answer(mapped, field, name)
    is_said = earlier or answers.given(name)
    if not is_said and set(TAX_AND_SHIPPING).isdisjoint(typed.fields):
        return
    if field == "order_value":
        found = is_said or _by_other_totals(cells, typed) or value_includes.by_name(column)
        is_obvious = found == BOTH and bool(column == field or systems.of(cells.header))
    else:
        known = answers.given(name) or _by_system(cells, typed, column) or earlier
        found = known or value_includes.by_name_of_line(column)
        is_obvious = found == NEITHER and bool(column == field or systems.of(cells.header))
    if is_said or not is_obvious:
        question = Question(
            name,
            _what_comes_off(column, typed.fields),
            f"What does {column} include?",
            {
                BOTH: "Tax and shipping",
                TAX: "Tax, and no shipping",
                SHIPPING: "Shipping, and no tax",
                NEITHER: "Neither tax nor shipping",
            },
        )
        answers.to(question, found)


def _by_system(cells: Cells, typed: Typed, column: str) -> str | None:
    """What the values of a known system's lines include. It can differ from file to file."""
    system = systems.of(cells.header)
    known = system.lines_include if system else {}
    named = systems.column_in(list(known), column)
    if named is None:
        return None
    if known[named] == TAX and "currency" in typed.fields:
        is_added = f"upper(currency) in ({sql.listed(map(sql.literal, TAX_IS_ADDED_IN))})"
        if sql.value(cells.connection, f"select bool_and({is_added}) from typed"):
            return NEITHER
    return known[named]


def _what_comes_off(column: str, fields: list[str]) -> str:
    words = dict(zip(TAX_AND_SHIPPING, (TAX, SHIPPING), strict=True))
    given = " and ".join(word for name, word in words.items() if name in fields)
    lacking = " or ".join(word for name, word in words.items() if name not in fields)
    sentences = [
        given and f"Net revenue is {column} without any {given} that it includes.",
        lacking and f"No column is read as {lacking}, so this file takes none off.",
    ]
    return " ".join(filter(None, sentences))


def _by_other_totals(cells: Cells, typed: Typed) -> str | None:
    """What the value includes, if an unused column is that value with more or with less."""
    used = {column for columns in typed.import_config.mapping.values() for column in columns}
    others = [name for name in cells.header if name not in used and amounts.names_an_amount(name)]
    if not others:
        return None
    columns = list(map(cells.column, others))
    rows = f"(select rowid as row_no, * from cells limit {COMPARED_ROWS})"
    values.read_numbers(cells.connection, rows, columns)
    parts = [name for name in TAX_AND_SHIPPING if name in typed.fields]
    # By what the value includes: how much more the other total then is. The first that fits counts.
    gaps = {NEITHER: " + ".join(parts)}
    if len(parts) > 1:
        gaps |= {SHIPPING: "tax_amount", TAX: "shipping_amount"}
    gaps[BOTH] = f"-({gaps[NEITHER]})"
    fitting = sql.listed(f"avg({_is_total(gap)}::int) >= {MOST}" for gap in gaps.values())
    found = cells.connection.execute(f"""
        select {fitting}
        from typed inner join (
            unpivot (select row_no, {sql.listed(columns)} from {rows})
            on {sql.listed(columns)} into name other value cell) using (row_no)
        inner join numbers using (cell)
        where order_value is not null and {sql.all_of(f"{name} <> 0" for name in parts)}
        group by other""").fetchall()
    return next((each for place, each in enumerate(gaps) if any(row[place] for row in found)), None)


def _is_total(gap: str) -> str:
    """SQL for whether a number, with either decimal mark, is the order's value and this gap."""
    misses = sql.listed(f"abs({mark} - order_value - ({gap}))" for mark in ("point", "comma"))
    return f"coalesce(least({misses}) < {ROUNDING}, false)"
