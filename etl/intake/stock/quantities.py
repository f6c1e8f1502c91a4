"""Makes a count's columns give all the stock on hand, and all of it that is unavailable.

Shopify's `On hand` includes `Committed` and `Unavailable`. SAP's `Unrestricted` includes neither
`Blocked` nor `Quality Inspection`, and those two have no column for their sum.
"""

from dataclasses import replace

from etl import column_aliases
from etl.intake import scales
from etl.intake.stages import Texts, Typed
from etl.problems import FileWarning, WarningKind
from etl.readers.cells import Cells
from warehouse import sql
from warehouse.catalogue.fields import FIELDS

STOCK, UNAVAILABLE, COMMITTED = "current_stock_qty", "unavailable_qty", "committed_qty"


def add_further_columns(cells: Cells, texts: Texts, typed: Typed) -> None:
    """Adds the second and later columns of `unavailable_qty` to the first, which is typed."""
    import_config = typed.import_config
    columns = import_config.mapping.get(UNAVAILABLE, [])[1:]
    for name, column in zip(texts.addends, columns, strict=True):
        mark = "point" if column in cells.numeric else import_config.decimal or "point"
        units = scales.multiplied(mark, import_config.scales.get(UNAVAILABLE, 1))
        is_read = f"abs({mark}) < {FIELDS[UNAVAILABLE].limit}"
        rows = f"texts left join numbers on {name} = cell"
        cells.connection.execute(f"""
            insert into bad
            select row_no, '{UNAVAILABLE}', {sql.literal(f"has no number of units in {column}")}
            from {rows} where {name} is not null and ({is_read} or is_empty) is not true
                and row_no not in (select row_no from bad);

            update typed set {UNAVAILABLE} = coalesce({UNAVAILABLE}, 0) + further.units
            from (select row_no, {units} as units from {rows} where {is_read}) as further
            where typed.row_no = further.row_no""")


def complete_stock(connection: sql.Connection, typed: Typed) -> Typed:
    """Adds to the stock what the name of its column says that it leaves out."""
    mapping = typed.import_config.mapping
    if STOCK not in mapping:
        return typed
    lacking = [name for name in _left_out_of(mapping[STOCK][0]) if name in mapping]
    if not lacking:
        return typed
    added = " + ".join(f"greatest({name}, 0)" for name in lacking)
    connection.execute(f"update typed set {STOCK} = {STOCK} + {added}")
    columns = " + ".join(column for name in (STOCK, *lacking) for column in mapping[name])
    note = FileWarning(WarningKind.HOW_READ, f"The stock on hand is {columns}.")
    return replace(typed, warnings=[*typed.warnings, note])


def _left_out_of(column: str) -> tuple[str, ...]:
    if column_aliases.fits_alias(column, "{available_stock}"):
        return UNAVAILABLE, COMMITTED
    return (UNAVAILABLE,) if column_aliases.fits_alias(column, "{unrestricted_stock}") else ()
