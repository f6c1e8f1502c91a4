"""Proposes columns by their values, for the fields that no name points to and that matter most."""

from etl import column_aliases
from etl.intake.suggest import closeness
from etl.intake.suggest.close_matches import FEW, looks_like
from etl.intake.suggest.suggestion import Suggestion
from etl.readers import cell_kinds
from warehouse.catalogue.datasets import Dataset
from warehouse.catalogue.fields import FIELDS

# As close as `Num` and `TripID` are to an id, and `Store ID` is not.
A_BARE_ID = 0.75
# Any words may be left over, but for those that change the meaning.
ANY_WORDS = 0.3
OTHER_IDS = ("variant_id", "client_id", "site_id")
TELLING_STATUSES = {"shipped", "delivered", "cancelled"}


def find_order_number(found: Suggestion, header: list[str]) -> None:
    samples = found.profile.samples
    has_dates = any(cell_kinds.are_mostly(texts, cell_kinds.TIME) for texts in samples.values())
    if "order_id" in found.chosen or not has_dates:
        return
    never_repeating = [
        column
        for column in _ids(found, header, ANY_WORDS)
        if FEW < len(samples[column]) == len(set(samples[column]))
        and not any(
            closeness.to_field(column, name) >= closeness.CLOSE_ENOUGH for name in OTHER_IDS
        )
    ]
    if ids := _ids(found, header, A_BARE_ID) or never_repeating:
        found.guess("order_id", ids[0], "No other column looks more like an order number.")


def doubt_purchase_order(found: Suggestion, header: list[str]) -> None:
    """Marks a PO number beside the document's own number, as it may be the customer's."""
    taken = found.column("order_id")
    if not taken or "order_id" in found.given or not closeness.has(taken, "po, purchase order"):
        return
    profile = found.profile
    for column in header:
        is_own_number = column_aliases.fits_alias(column, "num, so [{id}], invoice {id}")
        if is_own_number and profile.distinct([column]) >= profile.distinct([taken]):
            found.unsure["order_id"] = (
                f"It may be the customer's number. The file also has {column}."
            )
            return


def find_product(found: Suggestion, target: Dataset) -> None:
    if "variant_id" not in target.required or "variant_id" in found.chosen:
        return
    if ids := _ids(found, found.profile.header, A_BARE_ID):
        found.guess("variant_id", ids[0], "It is the first column that looks like a code.")
    elif name := found.column("product_name") or _most_varied_text(found):
        found.guess("variant_id", name, "The file seems to have no SKU, so products go by this.")


def find_units(found: Suggestion, target: Dataset) -> None:
    """Proposes a column that is called a quantity, whatever else its name says that is unknown."""
    name = target.units
    if name is None or name in found.chosen:
        return
    for column in found.profile.header:
        # The file can do without any other close match.
        holder = found.field_of(column)
        is_free = holder in (None, *found.close) and not column_aliases.is_known(column)
        if is_free and _is_called_units(column, name) and looks_like(found, name, column):
            found.drop(str(holder))
            found.propose(name, column, "It is the first column of quantities.")
            return


def _is_called_units(column: str, name: str) -> bool:
    if name == "current_stock_qty" and closeness.has(column, "on hand, stock"):
        return not closeness.has(column, "{no_stock}")
    return closeness.to_alias(column, "{qty}") > ANY_WORDS


def find_date(found: Suggestion, target: Dataset) -> None:
    """Proposes the first column of past dates, where a file has no other date."""
    times = [name for name in target.required_columns if FIELDS[name].kind.is_time]
    name = "order_date" if target.table == "orders" else next(iter(times), None)
    has_a_date = any(FIELDS[each].kind.is_time and found.column(each) for each in found.chosen)
    if name is None or name in found.chosen or has_a_date:
        return
    profile = found.profile
    for column in profile.header:
        if (
            not found.is_used(column)
            and cell_kinds.are_mostly(profile.samples[column], cell_kinds.TIME)
            and not closeness.has(column, "{another_date}")
            and profile.is_mostly_filled(column)
            and looks_like(found, name, column)
            and not profile.has_future(column)
        ):
            found.guess(name, column, "It is the first column of dates.")
            return


def find_status(found: Suggestion) -> None:
    """Proposes a column of words such as Delivered and Cancelled as the status."""
    if "order_status" in found.chosen:
        return
    columns = [each for each in _free_texts(found) if not closeness.has(each, "payment, financial")]
    for column, meanings in (found.profile.statuses_in(columns) if columns else {}).items():
        if TELLING_STATUSES & set(meanings) and meanings.count(None) <= len(meanings) / 2:
            found.guess("order_status", column, "Its values are statuses.")
            return


def _ids(found: Suggestion, header: list[str], least_score: float) -> list[str]:
    """The free columns that are called an id, and do not count rows."""
    profile = found.profile
    return [
        column
        for column in header
        if not found.is_used(column)
        and closeness.to_alias(column, "{id}") >= least_score
        and looks_like(found, "order_id", column)
        and profile.samples[column][:2] != ["1", "2"]
    ]


def _most_varied_text(found: Suggestion) -> str | None:
    columns = _free_texts(found)
    return max(columns, key=lambda each: len(set(found.profile.samples[each])), default=None)


def _free_texts(found: Suggestion) -> list[str]:
    samples = found.profile.samples
    return [
        column
        for column in found.profile.header
        if samples[column]
        and not found.is_used(column)
        and not cell_kinds.are_mostly(samples[column], cell_kinds.NUMBER)
        and not cell_kinds.are_mostly(samples[column], cell_kinds.TIME)
    ]
