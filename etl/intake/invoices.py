"""Tells an invoice, such as a carrier's, from a file of orders that has amounts too.

An invoice gives its amounts to the orders of other files. Its `Ship Date`, `Total` or `Email` must
not replace theirs. The verdict is kept as `ImportConfig.is_invoice`.
"""

from collections.abc import Collection

from etl import column_aliases
from etl.intake import remembered
from etl.intake.suggest.suggestion import Mapping, Suggestion
from etl.readers.cells import Cells
from etl.store.records import Import, ImportConfig
from warehouse.catalogue.datasets import DAY_COUNTS, LINE_FIELDS, ORDER, PROMISES
from warehouse.catalogue.fields import FIELDS, Kind

# The currency is that of its amounts.
OWN_FIELDS = (*ORDER, "currency")
NEVER_ON_ONE = (*PROMISES, *DAY_COUNTS, "order_status", "line_id", "variant_id", "units_received")
# Whoever maps one of these by hand says that the file holds orders.
OF_ORDERS = (
    *("order_date", *NEVER_ON_ONE, *LINE_FIELDS),
    *(name for name, field in FIELDS.items() if field.kind is Kind.MONEY),
)
MOSTLY = 0.5
NUMBER = "invoice/inv [{id}], rechnungsnummer, rechnung/facture/factura/fattura/factuur {id}"


def is_one(found: Suggestion, summed: Collection[str | None], stored_share: float) -> bool:
    """Whether a file with amounts is an invoice. `stored_share` of its orders are stored."""
    filled = {name: columns[0] for name, columns in found.chosen.items() if columns}
    if holds_orders(found.given) or not filled.keys().isdisjoint(NEVER_ON_ONE):
        return False
    has_more = any(name not in OWN_FIELDS and filled[name] not in summed for name in filled)
    if all(name == column.lower() for name, column in filled.items()):
        return not has_more and stored_share >= MOSTLY
    if not has_more or stored_share >= MOSTLY:
        return True
    has_own_number = any(each != filled.get("order_id") for each in _numbers(found.profile.header))
    return (stored_share > 0 or has_own_number) and "order_date" not in filled


def _numbers(header: list[str]) -> list[str]:
    return [column for column in header if column_aliases.fits_alias(column, NUMBER)]


def holds_orders(given: Mapping) -> bool:
    """Whether what the user has mapped shows that the file is no invoice."""
    return any(given.get(name) for name in OF_ORDERS)


def is_outgrown(cells: Cells, earlier: Import) -> bool:
    """Whether a file has the few columns that an invoice used, and those of orders besides."""
    return earlier.reading.is_invoice and any(
        column_aliases.rank(column, FIELDS[name]) is not None
        for column in remembered.new_columns(cells, earlier, {})
        for name in ("order_date", *NEVER_ON_ONE)
    )


def leave_only_its_own(found: Suggestion) -> None:
    for name in found.chosen.keys() - {*OWN_FIELDS, *found.given}:
        found.drop(name)


def with_numbers(cells: Cells, import_config: ImportConfig) -> str:
    """A join that gives each row of `typed` its `invoice_no`, which is empty if it has none.

    The number stays the same when a spreadsheet saves the file again.
    """
    named = [column for column in _numbers(cells.header) if column not in import_config.amounts]
    if not (import_config.is_invoice and named):
        return "cross join (select '' as invoice_no)"
    # `Invoice No` says more than a bare `Invoice`.
    cell = cells.column(max(named, key=len))
    plain = rf"ltrim(regexp_replace(upper(usual_spelling({cell})), '[^\pL\d]', '', 'g'), '0')"
    number = f"if({cell} is null or is_spoilt_id({cell}), '', {plain})"
    return f"inner join (select rowid as row_no, {number} as invoice_no from cells) using (row_no)"
