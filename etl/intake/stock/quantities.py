"""Makes a count's columns give all the stock on hand, and all of it that is unavailable.

Shopify's `On hand` includes `Committed` and `Unavailable`. SAP's `Unrestricted` includes neither
`Blocked` nor `Quality Inspection`, and those two have no column for their sum.
"""

from dataclasses import replace

from etl import column_aliases
from etl.intake import scales
from etl.intake.stages import Texts, Typed
from etl.problems import Action, FileWarning, Remedy, WarningKind
from etl.readers.cells import Cells
from warehouse import sql
from warehouse.catalogue.fields import FIELDS
from workspace.plurals import counted

STOCK, UNAVAILABLE, COMMITTED = "current_stock_qty", "unavailable_qty", "committed_qty"
AVAILABLE, ON_ORDER = "reported_available", "on_order_qty"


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


def settle_available(connection: sql.Connection, typed: Typed) -> Typed:
    """Takes what is on order off an `Available` that includes it, and says what is left over."""
    if AVAILABLE not in typed.fields:
        return typed
    taken = [f"greatest({name}, 0)" for name in (COMMITTED, UNAVAILABLE) if name in typed.fields]
    rest = f"round({' - '.join([STOCK, *taken, AVAILABLE])}, 6)"
    if ON_ORDER in typed.fields:
        connection.execute(f"""
            update typed set {AVAILABLE} = {AVAILABLE} - {ON_ORDER}
            where {ON_ORDER} > 0 and (
                select count(*) filter ({rest} = -{ON_ORDER}) > count(*) filter ({rest} = 0)
                from typed where {ON_ORDER} > 0)""")
    rows = sql.value(connection, f"select count(*) from typed where {rest} > 0 and {STOCK} > 0")
    if not rows:
        return typed
    source = typed.import_config.source_of
    facts = (
        f"{source(AVAILABLE)} is less than {source(STOCK)} in {counted(rows, 'row')}, by units "
        "that no other quantity explains. Those cannot be sold."
    )
    remedy = Remedy(Action.UNMAP, AVAILABLE, "if they can")
    note = FileWarning(WarningKind.HOW_READ, facts, (remedy,))
    return replace(typed, warnings=[*typed.warnings, note])


def _left_out_of(column: str) -> tuple[str, ...]:
    if column_aliases.fits_alias(column, "{available_stock}"):
        return UNAVAILABLE, COMMITTED
    return (UNAVAILABLE,) if column_aliases.fits_alias(column, "{unrestricted_stock}") else ()
