"""Finds the columns of a stock count that say what cannot be sold, and what unit a row is in.

Names alone do not settle these: `Status` may be the product's, and `Blocked` a yes or no.
"""

from etl import column_aliases, systems
from etl.intake.stock import status_words, unit_words
from etl.intake.suggest import loose_units
from etl.intake.suggest.suggestion import Mapping, Suggestion
from etl.problems import FileWarning, WarningKind
from etl.store.records import Import
from warehouse.catalogue.fields import FIELDS

FIELD_NAMES = (
    *("stock_status", "unavailable_qty", "reported_available", "expiry_date", "uom"),
    "units_per_uom",
)
# Other datasets' files have such columns too, so these are no sign of a stock count.
SAY_NOTHING_OF_THE_DATASET = (
    *("stock_status", "reported_available", "expiry_date", "uom", "units_per_uom", "loose_qty"),
)
# The first format version whose imports could have these fields.
FIRST_FORMAT = 3
LOT_COLUMNS = "(lot|batch|lpn|licen[sc]eplate|pallet|sscc|serial)(serial)?(no|nr|number|id|code)?"


def complete(found: Suggestion) -> None:
    _find_unavailable(found)
    _find_status(found)
    _find_available(found)
    _settle_units(found)
    loose_units.find(found)
    expiry = found.column("expiry_date")
    if expiry and column_aliases.fits_alias(expiry, "exp {when}"):
        may_be_expected = found.column("on_order_qty") and not found.profile.has_column(LOT_COLUMNS)
        if may_be_expected and "expiry_date" not in found.given:
            found.drop("expiry_date")
            found.propose("expiry_date", expiry, "It could be the day that an order is expected.")


def predates_them(earlier: Import) -> bool:
    """Whether a count's layout was remembered before there were these fields.

    A known system's has its own revision.
    """
    is_older_count = earlier.dataset == "stock_snapshot" and earlier.version < FIRST_FORMAT
    return is_older_count and not systems.of(earlier.header)


def for_older_layout(found: Suggestion) -> tuple[Mapping, list[FileWarning]]:
    """Returns what such a layout lacks of these fields, and a warning that says so."""
    names = [name for name in FIELD_NAMES if name not in (*found.given, *found.close)]
    added = {name: found.chosen[name] for name in names if found.chosen.get(name)}
    listed = ", ".join(f"{' + '.join(added[name])} as {name}" for name in added)
    facts = f"Earlier versions of Orderlens passed over these columns, which now count: {listed}."
    return added, [FileWarning(WarningKind.NEW_COLUMNS, facts)] if added else []


def _find_unavailable(found: Suggestion) -> None:
    """Adds up the columns for each kind of unavailable stock, where none has their total."""
    stock = found.column("current_stock_qty") or ""
    is_unrestricted = column_aliases.fits_alias(stock, "{unrestricted_stock}")
    # Only in SAP's list are the returns a kind of stock.
    alias = "[{qty}/stock] {held} [{qty}/stock]" + (", returns" if is_unrestricted else "")
    columns = found.free_columns("unavailable_qty", alias)
    if not columns or "unavailable_qty" in found.chosen:
        return
    may_be_a_flag = (
        len(columns) == 1
        and column_aliases.fits_alias(columns[0], "{held_flag}")
        and not is_unrestricted
        and _is_ones_and_zeros(found, columns[0])
    )
    if may_be_a_flag:
        found.propose("stock_status", columns[0], "Its 1 could be a yes, or one unit.")
    else:
        found.chosen["unavailable_qty"] = columns


def _is_ones_and_zeros(found: Suggestion, column: str) -> bool:
    return found.profile.has_any(column, "^1$") and not found.profile.has_any(column, r"[2-9]|\d\d")


def _find_available(found: Suggestion) -> None:
    """Finds what is available where it stands beside all the stock on hand."""
    stock = found.column("current_stock_qty")
    if not stock or column_aliases.fits_alias(stock, "{available_stock}, {unrestricted_stock}"):
        return
    # A `Free Qty` may be what a supplier gave for nothing.
    columns = [
        column
        for alias in ("{available_stock}, available to sell", "{unrestricted_stock}")
        for column in found.free_columns("reported_available", alias)
        if not column_aliases.fits_alias(column, "[{qty}] free [{qty}]")
        and found.profile.has_any(column, r"\d")
    ]
    if columns and _is_ones_and_zeros(found, columns[0]):
        found.propose("reported_available", columns[0], "Its 1 could be a yes, or one unit.")
    elif columns:
        found.fill("reported_available", columns[0])


def _find_status(found: Suggestion) -> None:
    """Finds every column that says whether a row's stock can be sold."""
    if "stock_status" in found.given:
        return
    profile, is_proposed = found.profile, "stock_status" in found.close
    columns = [] if is_proposed else list(found.chosen.get("stock_status", []))
    for column in [each for each in profile.header if not found.is_used(each)]:
        if column_aliases.fits_alias(column, ", ".join(status_words.FLAGS)):
            is_status = profile.has_any(column, r"\pL") and profile.holds(
                column, FIELDS["in_stock"]
            )
        elif column in profile.named("stock_status") or column_aliases.fits_alias(
            column, "{any_stock_status}"
        ):
            is_status = _tells_kinds_of_stock(found, column, is_further=bool(columns))
        else:
            is_status = False
        if is_status:
            columns.append(column)
    if columns:
        found.drop("stock_status")
        found.chosen["stock_status"] = columns


def _tells_kinds_of_stock(found: Suggestion, column: str, is_further: bool) -> bool:
    """Whether a column has a stock's statuses. A further one must have a word that is known."""
    profile = found.profile
    lists = set(map(status_words.list_of, profile.commonest(column)))
    if not lists.isdisjoint(status_words.MEANINGS):
        return True
    if is_further or status_words.OF_THE_PRODUCT in lists or not lists:
        return False
    if not found.column("variant_id"):
        return False
    key = ("organization_id", "variant_id", "shop_id", "size_taxonomy_id", "snapshot_date")
    position = [each for name in key for each in found.chosen.get(name, [])]
    return profile.has_column(LOT_COLUMNS) or profile.varies_within(position, column)


def _settle_units(found: Suggestion) -> None:
    """Keeps the unit and its factor only where they are those of the stock's own column."""
    profile, uom, stock = found.profile, found.column("uom"), found.column("current_stock_qty")
    is_in_units = bool(stock and column_aliases.fits_alias(stock, "{stock_in_base_units}"))
    if not uom and found.is_decided("units_per_uom"):
        return
    if not uom or is_in_units or profile.matches(uom, r"[\d.,]+"):
        for name in {"uom", "units_per_uom"} - found.given.keys():
            found.drop(name)
        return
    names = set(map(unit_words.name_of, set(profile.samples[uom])))
    # A pack size says how a product is bought. One that is only ever counted in packs may well be
    # sold in them too.
    is_mixed = unit_words.SINGLE in names and not names.isdisjoint(unit_words.CASES)
    alias = "{units_per_case}, {pack_size}" if is_mixed else "{units_per_case}"
    for column in profile.header:
        is_free = found.field_of(column) in (None, "pack_size")
        is_named = is_free and column_aliases.fits_alias(column, alias)
        if is_named and profile.holds(column, FIELDS["units_per_uom"]):
            found.fill("units_per_uom", column)
