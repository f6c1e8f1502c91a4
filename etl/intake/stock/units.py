"""Turns a count's cases into units, and finds the rows that cannot be added to their product's.

Afterwards `uom` is `unit` on each row that is in single units, and else its own unit's name.
"""

from dataclasses import replace

from etl import column_aliases
from etl.intake.stages import Typed
from etl.intake.stock.unit_words import CASES, SINGLE, name_of
from etl.problems import Action, FileWarning, Remedy, WarningKind
from warehouse import sql
from warehouse.catalogue.datasets import PRODUCT_AMOUNTS
from workspace.plurals import counted

UOM, FACTOR, LOOSE = "uom", "units_per_uom", "loose_qty"
QUANTITIES = (
    *("current_stock_qty", "committed_qty", "unavailable_qty", "on_order_qty", "target_stock"),
    *("min_order_qty", "reported_available"),
)
PRODUCT = "organization_id, variant_id"
LACKS_FACTOR = (
    "is not the only unit that this product is counted in, and nothing says how many single units "
    "it holds; give that in a column units_per_uom"
)


def convert(connection: sql.Connection, typed: Typed) -> Typed:
    if LOOSE in typed.fields:
        return _add_loose_units(connection, typed)
    if UOM not in typed.fields and FACTOR not in typed.fields:
        return typed
    _find_factors(connection, typed)
    notes = _multiply(connection, typed)
    if UOM not in typed.fields:
        return replace(typed, warnings=[*typed.warnings, *notes])
    connection.execute(f"""
        update typed set {UOM} = if(factor is null, unit_name, '{SINGLE}')
        from factors where typed.row_no = factors.row_no""")
    remedies = typed.remedies
    if _mark_mixed_rows(connection):
        remedies += (
            Remedy(Action.MAP, FACTOR, "if a column has the units in a case"),
            Remedy(Action.UNMAP, UOM, "if all quantities are in single units already"),
        )
    notes += _warn_of_cases_left(connection, typed)
    return replace(typed, warnings=[*typed.warnings, *notes], remedies=remedies)


def _add_loose_units(connection: sql.Connection, typed: Typed) -> Typed:
    """Makes one quantity of full cases and loose units. The other columns are in single units."""
    factor = f"if({FACTOR} > 0, {FACTOR}, null)" if FACTOR in typed.fields else "null"
    connection.execute(f"""
        insert into bad
        select row_no, 'current_stock_qty', 'is in cases, and nothing says how many units one holds'
        from typed
        where current_stock_qty <> 0 and {factor} is null
            and row_no not in (select row_no from bad);

        update typed set current_stock_qty
            = round(current_stock_qty * coalesce({factor}, 1) + coalesce({LOOSE}, 0), 6)""")
    if UOM in typed.fields:
        connection.execute(f"update typed set {UOM} = '{SINGLE}'")
    source = typed.import_config.source_of
    if FACTOR not in typed.fields:
        remedy = Remedy(Action.MAP, FACTOR, "if a column has the units in a case")
        return replace(typed, remedies=(*typed.remedies, remedy))
    facts = (
        f"The stock on hand is {source('current_stock_qty')} times {source(FACTOR)}, plus "
        f"{source(LOOSE)}. All other quantities, costs and prices are taken to be for single units."
    )
    return replace(typed, warnings=[*typed.warnings, FileWarning(WarningKind.HOW_READ, facts)])


def _find_factors(connection: sql.Connection, typed: Typed) -> None:
    """Makes the table `factors`, with each row's unit and, if known, the single units in that."""
    spelling = UOM if UOM in typed.fields else "null::text"
    found = connection.execute(f"select distinct {spelling} from typed").fetchall()
    spellings = [each for (each,) in found if each is not None]
    given = f"if({FACTOR} > 0, {FACTOR}, null)" if FACTOR in typed.fields else "null::double"
    if UOM in typed.fields and _is_named(typed, FACTOR, "{units_per_case}, {pack_size}"):
        # Such a column says nothing about a pallet or a kilogram.
        given = f"if(unit_name in {CASES}, {given}, null)"
    connection.execute(
        f"""create or replace table factors as
        select row_no, coalesce(unit_name, '{SINGLE}') as unit_name,
            case
                when unit_name = '{SINGLE}' then 1
                when unit_name is null then coalesce({given}, 1)
                when {given} is not null then {given}
                when min({given}) over alike = max({given}) over alike then min({given}) over alike
            end as factor
        from typed left join (
            select unnest($spellings::text[]) as spelling, unnest($names::text[]) as unit_name
        ) as names on {spelling} = names.spelling
        window alike as (partition by {PRODUCT}, unit_name)""",
        {"spellings": spellings, "names": list(map(name_of, spellings))},
    )


def _multiply(connection: sql.Connection, typed: Typed) -> list[FileWarning]:
    """Gives the rows in cases their quantities, cost and price in single units."""
    rows = sql.value(connection, "select count(*) from factors where factor <> 1")
    if not rows:
        return []
    changes = {name: f"round({name} * factor, 6)" for name in QUANTITIES if name in typed.fields}
    amounts = [
        name
        for name in PRODUCT_AMOUNTS
        if name in typed.fields and not _is_named(typed, name, "{amount_per_piece}")
    ]
    changes |= {name: f"{name} / factor" for name in amounts}
    for name in changes.keys() & set(typed.dataset.parent_fields):
        # A row in single units says it best. Many exports repeat that figure on the rows in cases.
        changes[name] = f"""if(({PRODUCT}) in (
            select ({PRODUCT}) from typed inner join factors using (row_no)
            where factor = 1 and {name} > 0), null, {changes[name]})"""
    connection.execute(f"""
        update typed set {sql.listed(f"{name} = {value}" for name, value in changes.items())}
        from factors where typed.row_no = factors.row_no and factor <> 1""")
    source = typed.import_config.source_of
    facts = (
        f"Turned into single units by {source(FACTOR)}: {counted(rows, 'row')}. "
        "Sales and incoming stock must be in single units too."
    )
    for name in amounts:
        facts += (
            f" In those rows {source(name)} is taken to be for the whole case, unless the product "
            "has it on a row in single units."
        )
    return [FileWarning(WarningKind.HOW_READ, facts)]


def _mark_mixed_rows(connection: sql.Connection) -> int:
    """Makes bad the rows without a factor whose product is also counted in another unit."""
    marked: int = sql.value(
        connection,
        f"""insert into bad select row_no, '{UOM}', ? from typed
        where current_stock_qty <> 0 and row_no not in (select row_no from bad)
        window product as (partition by {PRODUCT}, local_day(snapshot_date))
        qualify {UOM} <> '{SINGLE}' and min({UOM}) over product <> max({UOM}) over product""",
        [LACKS_FACTOR],
    )
    return marked


def _warn_of_cases_left(connection: sql.Connection, typed: Typed) -> list[FileWarning]:
    """Warns of the rows that stay in cases, in a file that has factors for others."""
    rows, example = sql.row(
        connection,
        f"""select count(*), min(variant_id) from typed
        where {UOM} in {(*CASES, "pallet")} and current_stock_qty <> 0
            and row_no not in (select row_no from bad)""",
    )
    if not (rows and FACTOR in typed.fields):
        return []
    facts = (
        f"{typed.import_config.source_of(FACTOR)} gives no factor for {counted(rows, 'row')} in "
        f"cases or pallets, such as that of {example}. Each of those counts as one unit."
    )
    return [FileWarning(WarningKind.READ_AS_EMPTY, facts)]


def _is_named(typed: Typed, field: str, alias: str) -> bool:
    columns = typed.import_config.mapping.get(field, [])
    return any(column_aliases.fits_alias(column, alias) for column in columns)
