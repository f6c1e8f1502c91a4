"""Reads the cells of the user's own amounts, and leaves each in `typed` as `value|currency`."""

from dataclasses import dataclass, replace

from etl import column_aliases
from etl.intake import scales, summed_notes
from etl.intake.stages import Mapped, Typed
from etl.readers.cells import Cells
from etl.store.records import ImportConfig, Summed
from warehouse import sql
from warehouse.catalogue import kept
from warehouse.catalogue.fields import FIELDS
from workspace.errors import Refused

LIMIT = FIELDS["order_value"].limit


@dataclass(frozen=True)
class Amount:
    column: str
    summed: Summed

    @property
    def cell(self) -> str:
        return kept.amount_stored_as(self.summed.name)

    @property
    def value(self) -> str:
        return f"split_part({self.cell}, '|', 1)::decimal(18, 6)"

    @property
    def currency(self) -> str:
        return f"split_part({self.cell}, '|', 2)"


def amounts_of(import_config: ImportConfig) -> list[Amount]:
    return [Amount(*each) for each in import_config.amounts.items()]


def read(cells: Cells, mapped: Mapped, typed: Typed) -> Typed:
    """Reads the amounts as numbers. A cell that is no amount is empty, and a warning says so."""
    amounts = amounts_of(typed.import_config)
    # The currency of a carrier's invoice is that of its amounts, and not that of the orders.
    has_own_currency = "currency" in typed.fields and typed.import_config.is_invoice
    warnings = list(typed.warnings)
    for amount in amounts:
        is_native = amount.column in cells.numeric
        mark = "point" if is_native else typed.import_config.decimal or "point"
        is_read = _parse(cells.connection, amount, mark, has_own_currency)
        found = summed_notes.on_unread(cells.connection, amount.column, amount.cell, typed)
        if not (is_read or as_read_before(mapped, amount)) and found:
            raise Refused(f"{found[0]} With no amount at all, it cannot be added up.")
        warnings += found
    if amounts and has_own_currency:
        cells.connection.execute("alter table typed drop column currency")
        typed = replace(typed, fields=[name for name in typed.fields if name != "currency"])
    return replace(typed, warnings=warnings)


def _parse(connection: sql.Connection, amount: Amount, mark: str, has_own_currency: bool) -> bool:
    """Writes `value|currency` in place of each text, and returns whether there is any."""
    factor = amount.summed.factor or 1
    connection.execute(f"""
        create or replace table parsed_amounts as
        select cell, ({scales.multiplied(mark, factor)})::decimal(18, 6) as value,
            currency_of(currency_sign) as sign
        from numbers where cell in (select {amount.cell} from texts)
            and not is_percent and abs({mark}) < {LIMIT / factor}""")
    # Where only some cells have a sign, it stands for the whole column.
    only_sign = "(select if(min(sign) = max(sign), min(sign), null) from parsed_amounts)"
    named = sql.literal(column_aliases.currency_in(amount.column) or "")
    of_row = r"upper(regexp_replace(currency, '[|;]', '', 'g'))" if has_own_currency else "null"
    stated = f"coalesce(nullif({named}, ''), {of_row})"
    currency = f"coalesce(currency_meant(sign, {stated}), {only_sign}, '')"
    connection.execute(f"""
        update typed set {amount.cell} = (
            select value || '|' || {currency} from parsed_amounts where cell = {amount.cell})""")
    return bool(sql.value(connection, "select exists (from parsed_amounts)"))


def as_read_before(mapped: Mapped, amount: Amount) -> Summed | None:
    before = mapped.earlier.reading.amounts.values() if mapped.earlier else ()
    return next((each for each in before if each.name == amount.summed.name), None)
