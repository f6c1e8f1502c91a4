"""Which column fills which field: by exact names, then by close ones, if the values fit."""

from collections.abc import Iterable

from etl import column_aliases
from etl.intake.suggest import (
    amounts,
    by_values,
    close_matches,
    dates,
    outstanding,
    planned_dates,
    receipts,
    stock_columns,
)
from etl.intake.suggest.plausibility import could_be_no_amount, fits
from etl.intake.suggest.profile import Profile
from etl.intake.suggest.suggestion import Mapping, Suggestion
from warehouse.catalogue.datasets import CUSTOMER, PRODUCT_AMOUNTS, TAX_AND_SHIPPING, Dataset
from warehouse.catalogue.fields import FIELDS, Kind
from workspace.directions import Direction

CASE_PREFIX = "case:"
# `In Stock` is as often the units in stock, `Discount Amount` that of one line, and `Item Status`
# the file's only status. `Customer Key` may be the client.
ALSO_OTHERS_NAMES = ("in_stock", "discount_amount", "item_status", CUSTOMER)
# Unless a column has their very name, these get only what the other fields leave, and say nothing
# about the dataset. `Customer ID` is mostly the client, and a file of sales has a tax too.
LAST_FIELDS = (*TAX_AND_SHIPPING, CUSTOMER)


def suggest(profile: Profile, target: Dataset, given: Mapping) -> Suggestion:
    profile = profile.reading_as(target)
    found = Suggestion(profile, given, dict(given))
    # The row type and a return's reason are found later, as they say nothing about the dataset.
    own = [
        name
        for name in target.fields
        if name not in (*target.parent_fields, *target.unstored_fields)
        and (name not in LAST_FIELDS or name in map(str.lower, profile.header))
    ]
    # The order number comes first, because whether other columns fit depends on it.
    keys = [name for name in own if name == "order_id"]
    _by_names(found, target, keys, profile.header)
    if keys:
        named = (
            {column for name in own for column in profile.named(name)} if profile.dataset else ()
        )
        unknown = [
            name for name in profile.header if not (column_aliases.is_known(name) or name in named)
        ]
        close_matches.fill(found, target, keys, unknown)
        by_values.find_order_number(found, unknown)
        if target.direction is Direction.OUTBOUND:
            by_values.doubt_purchase_order(found, profile.header)
    profile.fill_down(found.chosen.get("order_id", []))
    of_case = [name for name in profile.header if name.startswith(CASE_PREFIX)]
    of_rows = [name for name in profile.header if not (target.order_fields and name in of_case)]
    if "received_qty" in own:
        # Beside what is outstanding, a plain `Quantity` is what was ordered at first.
        to_come = [name for name in of_rows if column_aliases.fits_alias(name, "{outstanding}")]
        _by_names(found, target, ["quantity"], to_come)
    _by_names(found, target, own, of_rows)
    if target.order_fields:
        _by_names(found, target, target.order_fields, _order_attributes(found, target))
    elif target.parent_fields:
        _add_products(found, target)
    if "stock_status" in own:
        stock_columns.complete(found)
    dates.join_split_dates(found, own)
    of_products = [] if target.order_fields else target.parent_fields
    close_matches.fill(found, target, [*own, *of_products], of_rows)
    if target.direction is Direction.INBOUND:
        receipts.read_as_received(found)
    if found.column("processed_at") and not found.column("return_date"):
        _date_returns_by_processing(found)
    _doubt_days_late(found)
    by_values.find_units(found, target)
    if "promised_delivery_date" in own:
        if target.table == "orders":
            by_values.find_status(found)
        planned_dates.tell_from_actual(found, target)
        planned_dates.place_bare_promise(found, target)
        outstanding.use_as_status(found, target)
        if "units_received" in own:
            outstanding.use_for_units_received(found)
        amounts.resolve(found, target)
    by_values.find_product(found, target)
    by_values.find_date(found, target)
    dates.add_clocks(found)
    found.chosen = {name: found.chosen[name] for name in target.fields if found.chosen.get(name)}
    found.unsure = {name: found.unsure[name] for name in found.chosen if name in found.unsure}
    return found


def add_last_fields(found: Suggestion, target: Dataset) -> None:
    """Gives an order's tax, shipping and customer the columns that are left."""
    if target.name != "orders":
        return
    values = [column for name in (*amounts.VALUES, found.price) if (column := found.column(name))]
    fields = [name for name in LAST_FIELDS if values or name == CUSTOMER]
    _by_names(found, target, fields, found.profile.header)
    close_matches.fill(found, target, fields, found.profile.header)
    for name in TAX_AND_SHIPPING:
        column = found.column(name)
        if (
            column
            and not found.is_decided(name)
            and could_be_no_amount(found.profile, name, column, values)
        ):
            found.drop(name)
            found.propose(name, column, "It could also be a rate or a code, and no amount.")
    found.chosen = {name: found.chosen[name] for name in target.fields if found.chosen.get(name)}


def _by_names(found: Suggestion, target: Dataset, fields: Iterable[str], header: list[str]) -> None:
    ranked = sorted(
        (rank, field_place, name, column)
        for field_place, name in enumerate(fields)
        for column in header
        if (rank := found.profile.rank(column, name)) is not None
        and not (name in target.required and _is_empty_key(found, name, column))
    )
    for rank, _, name, column in ranked:
        if name in found.chosen or found.is_used(column):
            continue
        candidates = [
            other
            for other_rank, _, other_name, other in ranked
            if (other_rank, other_name) == (rank, name) and not found.is_used(other)
        ]
        if rank != column_aliases.OWN_NAME or (
            name in ALSO_OTHERS_NAMES and column.lower() != name
        ):
            candidates = [other for other in candidates if fits(found, target, name, other)]
        if column not in candidates:
            continue
        # Equally good columns leave the field unmapped, unless they say the same.
        is_text = FIELDS[name].kind is Kind.TEXT
        agree = all(
            found.profile.say_the_same(candidates[0], other, is_text) for other in candidates[1:]
        )
        if not agree and name in close_matches.KEYS:
            best = max(candidates, key=lambda each: found.profile.distinct([each]))
            others = ", ".join(each for each in candidates if each != best)
            found.propose(name, best, f"It could also be {others}.")
            continue
        found.chosen[name] = candidates[:1] if agree else []
        if rank != column_aliases.OWN_NAME and found.profile.is_vague(column, name):
            found.unsure[name] = "The column's name could mean other things too."


def _doubt_days_late(found: Suggestion) -> None:
    """Makes days late a close match where no date tells an order on time from an open one."""
    column, profile = found.column("is_on_time"), found.profile
    if not column or "is_on_time" in found.given:
        return
    dates = profile.named("ship_date") + profile.named("delivered_date")
    if column_aliases.fits_alias(column, "{days_late}") and all(
        column_aliases.fits_alias(each, "{done_or_planned}") for each in dates
    ):
        found.drop("is_on_time")
        found.propose("is_on_time", column, "An open order with 0 days late would be on time.")


def _date_returns_by_processing(found: Suggestion) -> None:
    """Makes a file's only date that of the return, which tells two returns of one order apart."""
    if not (found.is_decided("processed_at") or "return_date" in found.given):
        found.move("processed_at", "return_date")


def _is_empty_key(found: Suggestion, name: str, column: str) -> bool:
    """Whether a column that an export leaves empty would make every row bad."""
    samples = found.profile.samples
    is_open = FIELDS[name].kind is Kind.TEXT and column.lower() != name
    return is_open and any(samples.values()) and not found.profile.has_any(column, ".")


def _add_products(found: Suggestion, target: Dataset) -> None:
    """Gives the fields of a stock list's products the columns that the count leaves."""
    fields = [name for name in target.parent_fields if name != "currency"]
    _by_names(found, target, fields, found.profile.header)
    priced = {name: column for name in PRODUCT_AMOUNTS if (column := found.column(name))}
    if priced:
        _by_names(found, target, ["currency"], found.profile.header)
    for name, column in priced.items():
        if name not in found.given and column_aliases.fits_alias(column, "cost, price"):
            found.unsure[name] = "It could be the value of all the units, and not of one."


def _order_attributes(found: Suggestion, target: Dataset) -> list[str]:
    """Columns of a log that are marked as the case's or bear a field's name, and never change."""
    return [
        column
        for column in found.profile.header
        if (column.startswith(CASE_PREFIX) or column.lower() in target.order_fields)
        and not found.is_used(column)
        and not found.profile.varies_within(found.order_columns, column)
    ]
