"""Suggests a dataset and a mapping from a file's header, checked against its values.

A doubtful column is left unmapped: a missing field shows as empty, a wrong one as a wrong number.
"""

import re

from etl import spellings
from etl.intake.plausibility import Mapping, fits, order_columns
from etl.intake.profile import Profile
from warehouse.catalogue.datasets import DATASETS, LINE_FIELDS, Dataset
from warehouse.catalogue.fields import FIELDS, Kind

# Without a word of their own in the header, these would be guessed from a bare date and quantity.
TELLING_WORDS = {
    "sales_forecasts": "forecast|fcst",
    "stock_snapshot": "stock|invent|hand|qoh|soh|unrestricted",
}
PAYMENT_COLUMNS = "(payment)?terms.*|invoicedate"


def dataset(
    profile: Profile, given: Mapping, set_fields: set[str], file: str, has_orders: bool
) -> Dataset | None:
    """The dataset that explains most of the header, if any explains enough."""
    words = spellings.reduce(" ".join([file, *profile.header, *given, *set_fields]))
    scores = {}
    for candidate in DATASETS.values():
        if not (given.keys() | set_fields) <= candidate.fields.keys():
            continue
        columns = mapping(profile, candidate, given)
        fields = columns.keys() | set_fields
        missing = set(candidate.required) - fields
        if len(fields) < 2 or len(missing) == len(candidate.required) > 1:
            continue
        if fields & set(LINE_FIELDS):
            # On a line these are the line's own times, and no sign of a file of orders.
            fields -= {"picked_at", "packed_at"}
        # Stock counts often come without their date.
        penalties = [3 if name in candidate.required_columns else 0.5 for name in missing]
        score = len(fields) + len(candidate.required) / 4 - sum(penalties)
        if candidate.name in TELLING_WORDS:
            score += 0.6 if re.search(TELLING_WORDS[candidate.name], words) else -1.5
        scores[candidate.name] = score + _by_shape(profile, candidate, columns, has_orders)
    return DATASETS[max(scores, key=scores.__getitem__)] if scores else None


def _by_shape(profile: Profile, candidate: Dataset, columns: Mapping, has_orders: bool) -> float:
    """Tips the balance between datasets that share column names, by what the rows look like."""
    key = columns.get(candidate.required[0])
    match candidate.name:
        case "order_lines":
            # Lines wait for their orders, so a file that can stand alone is better read as orders.
            stands_alone = not has_orders and columns.keys() & {"ship_date", "delivered_date"}
            return 0.1 if columns.keys() & set(LINE_FIELDS) and not stands_alone else -0.1
        case "order_discount_codes":
            return 0.1 if key and not profile.is_unique(key) else -0.4
        case "order_events" if columns.keys() >= set(candidate.required):
            return 2 if profile.orders_repeat else -0.6
        case "clients" | "sites" | "consignees" | "products":
            return -3 if key and not profile.is_unique(key) else 0
    return 0


def mapping(profile: Profile, target: Dataset, given: Mapping) -> Mapping:
    """`given` stands; a field that is given no column stays unmapped."""
    chosen = dict(given)
    ranked = sorted(
        (rank, field_place, field.name, column)
        for field_place, field in enumerate(target.fields.values())
        for column in profile.header
        if (rank := spellings.rank(column, field)) is not None
    )
    # The order number comes first, because whether other columns fit depends on it.
    for rank, _, name, column in sorted(ranked, key=lambda match: match[2] != "order_id"):
        if name in chosen or _is_used(column, chosen):
            continue
        rivals = [
            other
            for other_rank, _, other_name, other in ranked
            if (other_rank, other_name) == (rank, name) and not _is_used(other, chosen)
        ]
        if rank != spellings.OWN_NAME:
            rivals = [other for other in rivals if fits(profile, target, name, other, chosen)]
        if column in rivals:
            # Equally good columns leave the field unmapped, unless they say the same.
            is_text = FIELDS[name].kind is Kind.TEXT
            agree = all(profile.say_the_same(rivals[0], other, is_text) for other in rivals[1:])
            chosen[name] = rivals[:1] if agree else []
    if "promised_date" in target.fields:
        _tell_planned_from_actual(profile, chosen, given)
        _place_bare_promise(profile, chosen)
        _place_bare_amount(profile, target, chosen)
    for name in [name for name in chosen if FIELDS[name].kind.is_time and name not in given]:
        chosen[name] = _with_clock(profile, chosen[name], chosen)
    return {name: chosen[name] for name in target.fields if chosen.get(name)}


def _is_used(column: str, chosen: Mapping) -> bool:
    return any(column in columns for columns in chosen.values())


def _loose(profile: Profile, name: str, spelling: str, chosen: Mapping) -> str | None:
    """The one free column that has the spelling, and whose values suit the field."""
    found = [
        column
        for column in profile.header
        if not _is_used(column, chosen)
        and spellings.is_spelled(column, spelling)
        and profile.holds(column, FIELDS[name].kind)
    ]
    return found[0] if len(found) == 1 else None


def _tell_planned_from_actual(profile: Profile, chosen: Mapping, given: Mapping) -> None:
    """A "delivery date" is the promise if an actual one stands beside it, or if it is to come."""
    for done, promise, actual_names in [
        ("ship_date", "promised_date", "{actual_ship}"),
        ("delivered_date", "promised_delivery_date", "{actual_delivery}"),
    ]:
        if done in given:
            continue
        actual = _loose(profile, done, actual_names, chosen)
        taken = chosen.get(done, [])
        if actual or any(
            spellings.is_spelled(column, "{done_or_planned}") and profile.has_future(column)
            for column in taken
        ):
            chosen[done] = [actual] if actual else []
            planned = taken[0] if taken else None
        else:
            has_actual = any(spellings.is_spelled(column, actual_names) for column in taken)
            planned = (
                _loose(profile, promise, ", ".join(spellings.of_field(done)), chosen)
                if has_actual
                else None
            )
            planned = (
                planned if planned and spellings.is_spelled(planned, "{done_or_planned}") else None
            )
        if planned:
            chosen.setdefault(promise, [planned])


def _place_bare_promise(profile: Profile, chosen: Mapping) -> None:
    """A "due date" is the promise for whichever of shipping and delivery the file records."""
    column = _loose(profile, "promised_date", "{bare_promise}", chosen)
    if column and "due" in column.lower() and profile.has_column(PAYMENT_COLUMNS):
        return  # It is when payment is due.
    ships, delivers = bool(chosen.get("ship_date")), bool(chosen.get("delivered_date"))
    if column and not (ships and delivers):
        chosen.setdefault("promised_delivery_date" if delivers else "promised_date", [column])
    elif column and chosen.get("promised_date"):
        chosen.setdefault("promised_delivery_date", [column])
    elif column and chosen.get("promised_delivery_date"):
        chosen.setdefault("promised_date", [column])


def _place_bare_amount(profile: Profile, target: Dataset, chosen: Mapping) -> None:
    column = _loose(profile, "order_value", "{bare_amount}", chosen)
    if not column:
        return
    order = order_columns(chosen)
    is_of_lines = target.name == "order_lines" and any(map(chosen.get, LINE_FIELDS))
    if is_of_lines or profile.varies_within(order, column):
        chosen.setdefault("line_value", [column])
    elif target.name == "orders":
        chosen.setdefault("order_value", [column])


def _with_clock(profile: Profile, columns: list[str], chosen: Mapping) -> list[str]:
    """Adds `Ship Time` to `Ship Date`."""
    if len(columns) != 1:
        return columns
    day = spellings.reduce(columns[0])
    names = {day.replace("date", "time"), day.replace("day", "time")} - {day}
    clocks = [
        column
        for column in profile.header
        if spellings.reduce(column) in names
        and not _is_used(column, chosen)
        and profile.is_clock(column)
    ]
    return columns + clocks[:1]
