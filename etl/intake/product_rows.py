"""Takes the products from a stock list that also holds their names, costs or suppliers.

The count matters most, so nothing that is wrong with these fields makes a row bad.
"""

from collections.abc import Collection
from dataclasses import replace

from etl.intake.stages import Typed
from etl.problems import FileWarning, WarningKind
from warehouse import sql
from warehouse.catalogue.datasets import DATASETS, PRODUCT_AMOUNTS
from warehouse.catalogue.fields import FIELDS
from workspace.plurals import counted

PRODUCTS = "products"
KEY = list(DATASETS[PRODUCTS].key)


def excuse_faults(connection: sql.Connection, typed: Typed) -> Typed:
    """Takes the faults in the products' fields out of `bad`, and says what stays empty."""
    fields = [name for name in typed.fields if name in typed.dataset.parent_fields]
    if typed.dataset.parent != PRODUCTS or not fields:
        return typed
    # A row's first fault is the one in `bad`, and these fields come last.
    is_excused = f"field in ({sql.listed(map(sql.literal, fields))})"
    unreadable = connection.execute(
        f"select field, count(*) from bad where {is_excused} group by all order by all"
    ).fetchall()
    connection.execute(f"""
        update typed set problem = null where row_no in (select row_no from bad where {is_excused});
        delete from bad where {is_excused}""")
    notes = [
        f"Read as empty in {typed.import_config.source_of(name)}: "
        f"{counted(count, 'value')} that cannot be read."
        for name, count in unreadable
    ]
    notes += _on_differences(connection, fields)
    return replace(
        typed,
        warnings=[*typed.warnings, *(FileWarning(WarningKind.READ_AS_EMPTY, n) for n in notes)],
        remedies=tuple(each for each in typed.remedies if each.field not in fields),
    )


def products(fields: list[str]) -> tuple[list[str], str]:
    """The products of the rows in `typed`, each with the values that its rows agree on."""
    values = [f"if({_differs(name, fields)}, null, min({name})) as {name}" for name in fields]
    rows = f"""select min(row_no) as row_no, {sql.listed([*KEY, *values])},
            max(counted_on) as counted_on
        from ({_latest_rows(fields)}) as latest group by {sql.listed(KEY)}"""
    return KEY + fields, f"from ({rows}) where {sql.any_of(f'{n} is not null' for n in fields)}"


def _on_differences(connection: sql.Connection, fields: list[str]) -> list[str]:
    tests = sql.listed(f"{_differs(name, fields)} as differs_{name}" for name in fields)
    totals = sql.listed(
        f"count(*) filter (differs_{name}), min(variant_id) filter (differs_{name})"
        for name in fields
    )
    found = sql.row(
        connection,
        f"""select {totals} from (
            select variant_id, {tests} from ({_latest_rows(fields)})
            where variant_id is not null group by {sql.listed(KEY)})""",
    )
    return [
        f"{name} differs between the rows of {counted(count, 'product')}, such as {example}, "
        "and is not taken there."
        for name, count, example in zip(fields, found[::2], found[1::2], strict=True)
        if count
    ]


def _latest_rows(fields: list[str]) -> str:
    """SQL for each product's rows of the last day on which the file counts it."""
    values = sql.listed(f"{_given(name, fields)} as {name}" for name in fields)
    return f"""select row_no, {sql.listed(KEY)}, {values},
            local_day(snapshot_date) as counted_on
        from typed qualify counted_on = max(counted_on) over (partition by {sql.listed(KEY)})"""


def _given(name: str, fields: Collection[str]) -> str:
    """SQL for a row's value, or for null where it says nothing about the product."""
    if FIELDS[name].kind.is_number:
        # Systems write a zero for a cost that they do not know, or for an empty bin.
        return f"if(typed.{name} > 0, typed.{name}, null)"
    if name == "currency":
        amounts = [f"typed.{each} > 0" for each in PRODUCT_AMOUNTS if each in fields]
        return f"if({sql.any_of(amounts)}, upper(typed.currency), null)"
    return f"typed.{name}"


def _differs(name: str, fields: Collection[str]) -> str:
    """SQL for whether a product's rows give different values."""
    has_currency = name in PRODUCT_AMOUNTS and "currency" in fields
    compared = [name, "currency"] if has_currency else [name]
    return sql.any_of(f"min({each}) <> max({each})" for each in compared)
