"""Suggestions for amounts, which only their figures can tell apart."""

from itertools import combinations, permutations

from etl import column_aliases
from etl.intake.suggest.suggestion import Suggestion
from warehouse.catalogue.datasets import LINE_FIELDS, Dataset

MOST_TOTALS, MOST_EXTRAS = 4, 3
MOST = 0.8


def resolve(found: Suggestion, target: Dataset) -> None:
    _price_or_line_value(found)
    _place_bare_amount(found, target)
    for name in ("order_value", "line_value"):
        if name in target.fields and not found.is_decided(name):
            _total_after_discount(found, target, name)


def _price_or_line_value(found: Suggestion) -> None:
    price, units = found.column("unit_price"), found.column("units_ordered")
    if not (price and units) or found.is_decided("unit_price") or found.column("line_value"):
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
        del found.chosen["unit_price"]
        found.fill("line_value", price, "It grows with the quantity, so it is not a unit's price.")
    elif growing is None and column_aliases.fits_alias(price, "[item/line] price"):
        found.unsure["unit_price"] = "It could also be the price of the whole line."


def _is_of_lines(found: Suggestion, target: Dataset, column: str) -> bool:
    if target.name == "order_lines" and any(map(found.column, LINE_FIELDS)):
        return True
    return found.profile.varies_within(found.order_columns, column)


def _place_bare_amount(found: Suggestion, target: Dataset) -> None:
    columns = found.free_columns("order_value", "{bare_amount}")
    of_lines = [column for column in columns if _is_of_lines(found, target, column)]
    of_orders = [column for column in columns if column not in of_lines]
    for name, candidates in [("line_value", of_lines), ("order_value", of_orders)]:
        if len(candidates) == 1 and name in target.fields:
            found.fill(name, candidates[0])


def _total_after_discount(found: Suggestion, target: Dataset, name: str) -> None:
    alias = ", ".join(
        [column_aliases.reduce(name), *column_aliases.of_field(name), "{bare_amount}"]
    )
    totals = found.chosen.get(name, []) + [
        column
        for column in found.free_columns(name, alias)
        if _is_of_lines(found, target, column) == (name == "line_value")
    ]
    if len(totals) < 2:
        return
    discounts = found.chosen.get("discount_amount") or found.free_columns(name, "{bare_discount}")
    pairs = permutations(totals[:MOST_TOTALS], 2) if discounts else []
    after = next((one for one, other in pairs if _is_after(found, one, other, discounts[0])), None)
    if after and after != found.column(name):
        found.chosen[name] = [after]
        found.unsure[name] = "Of the file's totals, this is the one after the discount."
    elif not after and not all(
        found.profile.say_the_same(totals[0], each, False) for each in totals[1:]
    ):
        found.unsure[name] = f"The file also has {', '.join(totals[1:])}."


def _is_after(found: Suggestion, after: str, before: str, discount: str) -> bool:
    """Whether one total is the other less the discount, with or without shipping and tax."""
    extras = found.free_columns("order_value", "{extra_charge}")[:MOST_EXTRAS]
    named = {f"extra{place}": column for place, column in enumerate(extras)}
    added = [
        " + ".join(["0", *(f"coalesce({name}, 0)" for name in some)])
        for count in range(len(named) + 1)
        for some in combinations(named, count)
    ]
    taken = ["abs(discount)", "gross * discount", "gross * discount / 100"]
    adds_up = " or ".join(
        f"abs(gross - {less} + {more} - net) < 0.02" for less in taken for more in added
    )
    query = f"select avg(({adds_up})::int) from figures where discount <> 0 and net <> gross"
    named |= {"net": after, "gross": before, "discount": discount}
    return (found.profile.figure(query, named) or 0) >= MOST
