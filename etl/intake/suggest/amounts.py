"""Suggestions for amounts, and the columns that could give the revenue instead."""

import re

from etl import column_aliases
from etl.intake.suggest import close_matches, closeness
from etl.intake.suggest.suggestion import Mapping, Suggestion
from warehouse.catalogue.datasets import LINE_FIELDS, Dataset
from workspace.directions import Direction
from workspace.errors import Refused

QUESTION, CALCULATED = "amount", "calculated"
VALUES = ("order_value", "line_value")
CURRENCY_SIGN = "[$€£¥₹]"
A_PRICE = "[net/gross] price"
MOST_CHOICES, SEVERAL = 8, 2
MOST = 0.8
# In `Total incl. tax` the tax is only a remark on the total.
REMARK = (
    r"(?i)(?<![a-z])(inc|incl|including|ex|exc|excl|excluding|with|without|w/o|before|pre|after"
    r"|less|net of|inkl|exkl|ohne|con|sin|com|sem|hors)[\W_]+.*|(?-i:(Inc|Ex|With|Before|After)"
    r"\w*[A-Z]\w+)$|tax[\W_]*(in|ex)cl\w*|(un|after|pre)taxe?d?"
)


def resolve(found: Suggestion, target: Dataset) -> None:
    if not found.column("units_ordered") and _could_be_an_amount(found):
        found.drop(found.price)
    _price_or_line_value(found)
    if not _is_decided(found):
        _place_unnamed_amount(found, target)
    if target.direction is Direction.INBOUND:
        return
    if _can_calculate(found) and not any(map(found.column, VALUES)):
        _doubt_the_price(found)
    if _can_calculate(found) and not any(map(found.column, [*VALUES, "discount_amount"])):
        for column in found.free_columns(found.price, "{bare_discount}"):
            if found.profile.samples[column]:
                found.unsure[found.price] = f"{column} is not taken off the revenue."


def rivals(found: Suggestion, target: Dataset) -> dict[str, str]:
    """The columns that could give the revenue, each with the field that it would fill.

    `calculated` is among them if price times quantity could. What is plainly the total of an order
    has no rival in its lines, and that of a line has none in its price.
    """
    has_revenue = "line_value" in target.fields and target.direction is Direction.OUTBOUND
    if not has_revenue or _is_decided(found):
        return {}
    columns = {found.chosen[name][0]: name for name in VALUES if found.column(name)}
    named = {name for column, name in columns.items() if _says_whose_it_is(column, name)}
    columns |= {column: _field_of(found, target, column) for column in _free_amounts(found, target)}
    if _can_calculate(found) and not named:
        columns = {CALCULATED: "line_value"} | columns
    elif columns and not named and (price := found.column(found.price)):
        # Without units, a row may be one item, and its price the line's value.
        columns[price] = "line_value"
    if "order_value" in named:
        columns = {column: name for column, name in columns.items() if name == "order_value"}
    return dict(list(columns.items())[:MOST_CHOICES])


def take(found: Suggestion, target: Dataset, choice: str) -> None:
    """Makes the revenue come from a column, or from price times quantity."""
    if "line_value" not in target.fields or found.given.keys() & set(VALUES):
        return
    if choice == CALCULATED and not _can_calculate(found):
        raise Refused("The revenue can be calculated only with a unit price and units ordered.")
    field = found.field_of(choice) if found.field_of(choice) in VALUES else None
    field = field or ("line_value" if choice == CALCULATED else _field_of(found, target, choice))
    # An order's own value outranks those of its lines.
    for name in {"order_value", field, found.field_of(choice)} - {None}:
        found.drop(str(name))
    if choice != CALCULATED:
        found.chosen[field] = [choice]


def undecided_value(found: Suggestion) -> str | None:
    """The file's only amount, if too few orders have several lines to show whose it is."""
    names = [name for name in VALUES if found.column(name)]
    if len(names) != 1 or _is_decided(found) or not found.column("variant_id"):
        return None
    column, order = found.chosen[names[0]][0], found.order_columns
    is_shown = _says_whose_it_is(column, names[0]) or found.profile.varies_within(order, column)
    return None if is_shown or found.profile.count_repeated(order) >= SEVERAL else column


def with_level_settled(found: Suggestion, target: Dataset, column: str) -> Mapping:
    """Maps an undecided amount as the order's or the line's, if this file shows which."""
    if undecided_value(found):
        return found.chosen
    others = {name: columns for name, columns in found.chosen.items() if name not in VALUES}
    return others | {_field_of(found, target, column): [column]}


def _could_be_an_amount(found: Suggestion) -> bool:
    """Whether the price has a name such as `Order Price` or `Net Price`, and not `Unit Price`."""
    price = found.column(found.price)
    if price is None or found.price in found.given:
        return False
    return found.price in found.close or column_aliases.fits_alias(price, "net/gross price")


def _doubt_the_price(found: Suggestion) -> None:
    """Marks the price if the file has another, and proposes that one in place of a list price."""
    price = found.chosen[found.price][0]
    others = [
        column
        for column in found.profile.header
        if not found.is_used(column)
        and closeness.has(column, "price")
        and not closeness.has(column, "{list_price}, {other_money}, {of_a_whole}, purchase")
        and close_matches.looks_like(found, found.price, column)
        and not found.profile.say_the_same(price, column, False)
    ]
    if not others or found.is_decided(found.price):
        return
    if closeness.has(price, "{list_price}"):
        found.drop(found.price)
        found.propose(found.price, others[0], f"The file also has {price}.")
    else:
        found.unsure[found.price] = f"The file also has {others[0]}."


def _is_decided(found: Suggestion) -> bool:
    return any(map(found.is_decided, VALUES))


def _can_calculate(found: Suggestion) -> bool:
    return bool(found.column(found.price) and found.column("units_ordered"))


def _says_whose_it_is(column: str, name: str) -> bool:
    """Whether a header is like `Order Total` or `Line Total`, and not like `Total`."""
    aliases = [name.replace("_", " "), *column_aliases.of_field(name)]
    return column_aliases.fits_alias(column, ", ".join(aliases))


def _price_or_line_value(found: Suggestion) -> None:
    price, units = found.column(found.price), found.column("units_ordered")
    if not (price and units) or found.is_decided(found.price) or found.column("line_value"):
        return
    product = found.column("variant_id")
    # A product tells if it was ordered in clearly different numbers. One alone must not decide
    # for a large file.
    query = """
        select if(count(grows) >= least(3, count(*) / 5), avg(grows::int), null) from (
            select case when max(units) >= 1.5 * min(units)
                then max(price / units) < 1.2 * min(price / units) end as grows
            from figures where price > 0 and units > 0 and product is not null
            group by product)"""
    growing = found.profile.figure(query, {"price": price, "units": units}, product)
    if growing is not None and growing > MOST:
        why = "It grows with the quantity, so it is not a unit's price."
        found.move(found.price, "line_value", why)
    elif growing is None and column_aliases.fits_alias(price, "[item/line/net/gross] price"):
        found.unsure[found.price] = "It could also be the price of the whole line."


def _place_unnamed_amount(found: Suggestion, target: Dataset) -> None:
    """Maps an amount whose name does not say whether it is the order's or the line's."""
    for column in _free_amounts(found, target):
        name = _field_of(found, target, column)
        if _is_bare_amount(found, column) or _says_whose_it_is(column, name):
            if not found.column(name):
                found.chosen[name] = [column]
        elif not (_can_calculate(found) or any(map(found.column, VALUES))):
            found.propose(name, column, close_matches.IS_CLOSE)


def _free_amounts(found: Suggestion, target: Dataset) -> list[str]:
    """The unused columns that could be the revenue, those with the plainest names first."""
    columns = [
        column
        for column in found.profile.header
        if not found.is_used(column)
        and (
            _is_bare_amount(found, column)
            or names_an_amount(column)
            or _has_only_its_sign(found, column)
        )
        and set(found.profile.samples[column]) != {"1"}
        and not _is_in_another_currency(found, column)
        and not (found.column("units_ordered") and column_aliases.fits_alias(column, A_PRICE))
        and close_matches.looks_like(found, "order_value", column)
        and _field_of(found, target, column) in target.fields
    ]
    return sorted(columns, key=lambda column: -closeness.to_alias(column, "{amount}"))


def _has_only_its_sign(found: Suggestion, column: str) -> bool:
    """Whether a column such as `Ordered` holds money, in a file that has no other revenue."""
    samples = found.profile.samples[column]
    return (
        not (found.column(found.price) or closeness.has(column, "{no_revenue}, price"))
        and bool(samples)
        and all(re.search(CURRENCY_SIGN, each) for each in samples)
        and not any(
            names_an_amount(other) and close_matches.looks_like(found, "order_value", other)
            for other in found.profile.header
        )
    )


def _is_in_another_currency(found: Suggestion, column: str) -> bool:
    """Whether an amount is in the company's own currency, and the orders are in several."""
    currency = found.column("currency")
    is_converted = currency and closeness.has(column, "{in_home_currency}")
    return bool(is_converted) and found.profile.distinct([str(currency)]) > 1


def _is_bare_amount(found: Suggestion, column: str) -> bool:
    """Whether a header is like `Total`, or among purchases like `Total Cost`."""
    alias = "{bare_amount}, {bare_cost}" if found.price == "unit_cost" else "{bare_amount}"
    return column_aliases.fits_alias(column, alias)


def names_an_amount(column: str) -> bool:
    if column_aliases.fits_alias(column, "{bare_amount}") or any(
        _says_whose_it_is(column, name) for name in VALUES
    ):
        return True
    header = re.sub(REMARK, "", column)
    is_a_price = closeness.has(header, "price") and not closeness.has(header, "{of_a_whole}")
    return closeness.has(header, "{amount}") and not (
        is_a_price or closeness.has(header, "{no_revenue}")
    )


def _field_of(found: Suggestion, target: Dataset, column: str) -> str:
    """Says whether a column of amounts is the order's value or the line's."""
    profile, order = found.profile, found.order_columns
    if closeness.has(column, "{order} total") and not closeness.has(column, "line/lines/item"):
        return "order_value"
    if _says_whose_it_is(column, "line_value") or profile.varies_within(order, column):
        return "line_value"
    # The lines of an order can have the same value by chance, but hardly those of several.
    repeated = profile.count_repeated(order)
    if target.name == "order_lines" and repeated < SEVERAL and any(map(found.column, LINE_FIELDS)):
        return "line_value"
    if not repeated and found.column("variant_id") and not closeness.has(column, "total"):
        # The next file may well have an order of several lines.
        return "line_value"
    if not (repeated and _can_calculate(found)):
        return "order_value"
    numbers = {"amount": column, "price": found.chosen[found.price][0]}
    numbers["units"] = found.chosen["units_ordered"][0]
    query = "select bool_and(abs(amount - price * units) < 0.02) from figures"
    return "line_value" if found.profile.figure(query, numbers) else "order_value"
