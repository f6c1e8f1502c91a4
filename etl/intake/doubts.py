"""The questions about a new layout's mapping: which dates are plans, and which amount counts."""

from etl.intake import scales, values
from etl.intake.stages import Mapped, Typed
from etl.intake.suggest import amounts, planned_dates
from etl.problems import Question
from etl.questions import Answers
from etl.readers.cells import Cells
from warehouse import sql

MOST_CURRENCIES = 3
# Each row's amount may have been rounded to the cent.
ROUNDING = 0.005

# By currency, which may be unknown.
Totals = dict[str | None, float]


def ask_about_dates(mapped: Mapped, answers: Answers) -> None:
    if not mapped.undecided_dates:
        return
    named = " and ".join(mapped.undecided_dates)
    question = Question(
        planned_dates.QUESTION,
        f"{named} could be what was planned or what happened, and nothing in the file says which.",
        f"What is in {named}?",
        {
            planned_dates.PLANNED: "The date that was planned or promised",
            planned_dates.ACTUAL: "The date on which it really happened",
        },
    )
    answers.to(question)


def ask_about_amounts(cells: Cells, mapped: Mapped, typed: Typed, answers: Answers) -> None:
    """Asks which amount is the revenue, if the totals of those that could be differ."""
    if len(mapped.rival_amounts) < 2:
        return
    columns = [name for name in mapped.rival_amounts if name != amounts.CALCULATED]
    values.read_numbers(cells.connection, "cells", list(map(cells.column, columns)))
    totals = {
        name: _totals(cells, typed, name, each, answers.asked.scales)
        for name, each in mapped.rival_amounts.items()
    }
    rows = sql.value(cells.connection, "select count(*) from typed")
    if _agree(list(totals.values()), ROUNDING * rows):
        return
    mapping = typed.import_config.mapping
    price, units = (mapping.get(name, [name])[0] for name in ("unit_price", "units_ordered"))
    labels = {amounts.CALCULATED: f"{price} times {units}"}
    question = Question(
        amounts.QUESTION,
        "The file has several amounts that could be the revenue, and their totals differ.",
        "Which is the revenue?",
        {name: f"{labels.get(name, name)}: {_in_words(each)}" for name, each in totals.items()},
    )
    answers.to(question)


def _totals(cells: Cells, typed: Typed, name: str, field: str, given: dict[str, float]) -> Totals:
    """Adds up a column, or price times quantity, over the rows that are read as data."""
    amount, join = "unit_price * units_ordered", ""
    if name != amounts.CALCULATED:
        has_commas = "select bool_or(point is null and comma is not null) from numbers"
        is_comma = name not in cells.numeric and (
            typed.import_config.decimal == "comma" or sql.value(cells.connection, has_commas)
        )
        number = "coalesce(comma, point)" if is_comma else "coalesce(point, comma)"
        amount = f"{number} * {given.get(field, scales.of_amounts(cells, name))}"
        join = f"""inner join cells on row_no = cells.rowid
            left join numbers on {cells.column(name)} = numbers.cell"""
    currency = "currency" if "currency" in typed.fields else "null::varchar"
    # An order's own value stands on each of its rows, and counts once.
    of_order = "max" if field == "order_value" else "sum"
    rows = cells.connection.execute(f"""
        select currency, coalesce(sum(amount), 0)::double from (
            select max({currency}) as currency, {of_order}({amount}) as amount
            from typed {join} where problem is null group by company_id, order_id)
        group by currency order by count(*) desc, currency""").fetchall()
    return dict(rows)


def _agree(totals: list[Totals], tolerance: float) -> bool:
    first, *others = totals
    return all(abs(each[key] - first[key]) <= tolerance for each in others for key in first)


def _in_words(totals: Totals) -> str:
    named = [f"{total:,.2f} {currency or ''}".strip() for currency, total in totals.items()]
    more = " and more" if named[MOST_CURRENCIES:] else ""
    return f"{' and '.join(named[:MOST_CURRENCIES]) or 0}{more} in all"
