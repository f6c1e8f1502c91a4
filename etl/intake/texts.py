"""Picks each field's text from the cells, for the rows that hold data."""

from dataclasses import replace

from etl import column_aliases, systems
from etl.intake import customer_keys, days_late, shaping, spellings, split_times, words
from etl.intake.stages import Mapped, Texts
from etl.intake.stock import status_words
from etl.intake.suggest import outstanding
from etl.problems import Action, FileWarning, Remedy, WarningKind
from etl.readers import code_pages
from etl.readers.cells import Cells
from etl.store.log import Log
from warehouse import sql
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import (
    DEFAULTED_FIELDS,
    SUM_OF_COLUMNS,
    WITH_SEVERAL_COLUMNS,
    WORST_OF_COLUMNS,
)
from warehouse.catalogue.fields import Kind

# What a dataset's own field for it calls a week and a month.
PERIOD_NAMES = {
    "sale_period": {"week": "week_starting", "month": "month"},
    "granularity": {"week": "weekly", "month": "monthly"},
}


def select(log: Log, cells: Cells, mapped: Mapped) -> Texts:
    warnings = mapped.warnings + shaping.shape(cells, mapped)
    warnings += customer_keys.hide(log, cells, mapped.import_config)
    if cells.assumed_encoding:
        letters = code_pages.LABELS[cells.assumed_encoding]
        facts = f"The file is not Unicode, so its letters are read as {letters}."
        remedy = Remedy(Action.NAME_ENCODING, case="if they are not")
        warnings.append(FileWarning(WarningKind.ENCODING_ASSUMED, facts, (remedy,)))
    own = {
        kept.stored_as(name): cells.column(column)
        for column, name in mapped.import_config.kept_names.items()
    }
    own |= {
        kept.amount_stored_as(name): cells.column(column)
        for column, name in mapped.import_config.amount_names.items()
    }
    further = mapped.import_config.mapping.get(SUM_OF_COLUMNS, [])[1:]
    addends = {f"addend_{place}": cells.column(column) for place, column in enumerate(further)}
    return _with_view(
        cells.connection, Texts(mapped.dataset, _sources(cells, mapped), own, warnings, addends)
    )


def with_constant(connection: sql.Connection, texts: Texts, field: str, value: str) -> Texts:
    sources = texts.sources | {field: sql.literal(value)}
    return _with_view(connection, replace(texts, sources=sources))


def spelled_as_stored(connection: sql.Connection, texts: Texts, log: Log, zone: str) -> Texts:
    changed = spellings.respelled(connection, log, zone, texts.dataset, texts.sources)
    if not changed:
        return texts
    return _with_view(connection, replace(texts, sources=texts.sources | changed))


def _with_view(connection: sql.Connection, texts: Texts) -> Texts:
    fields = sql.listed(
        f"{source} as {name}"
        for name, source in (texts.sources | texts.kept | texts.addends).items()
    )
    connection.execute(f"""
        create or replace view texts as
        select rowid as row_no, has_extra_cells, {fields}
        from cells where rowid not in (select row_no from layout_rows)""")
    return texts


def _sources(cells: Cells, mapped: Mapped) -> dict[str, str]:
    import_config, fields = mapped.import_config, mapped.dataset.fields
    sources = {
        name: split_times.joined(cells, names[:1] if name in WITH_SEVERAL_COLUMNS else names)
        for name, names in import_config.mapping.items()
    }
    if len(statuses := import_config.mapping.get(WORST_OF_COLUMNS, [])) > 1:
        sources[WORST_OF_COLUMNS] = status_words.joined(cells, statuses)
    if {"current_stock_qty", "loose_qty"} <= sources.keys():
        # Beside loose units, an empty cell means no full case.
        no_case = f"if({sources['loose_qty']} is null, null, '0')"
        sources["current_stock_qty"] = f"coalesce({sources['current_stock_qty']}, {no_case})"
    if outstanding.is_the_status(import_config.mapping):
        direction = mapped.dataset.direction
        sources["order_status"] = outstanding.as_status(sources["order_status"], direction)
    system = systems.of(cells.header)
    if system and system.dataset == import_config.dataset:
        sources |= system.derived_sql(cells.header, cells.column, import_config.mapping)
    for name in [name for name in sources if fields[name].kind is not Kind.TEXT]:
        column = import_config.mapping.get(name, [""])[0]
        sources[name] = words.replaced(fields[name], column, sources[name], import_config)
        if column and fields[name].kind is Kind.FLAG and words.are_only_ticks(cells, column):
            sources[name] = words.with_unticked(fields[name], column, sources[name], import_config)
        if days_late.says_late(name, column):
            sources[name] = days_late.once_done(column, sources)
    sources |= _days_of_periods(cells, mapped, sources)
    for name, constant in import_config.constants.items():
        sources[name] = f"nullif(nfc_normalize({sql.literal(constant.strip())}), '')"
    sources = _from_headers(import_config.mapping) | sources
    for name in DEFAULTED_FIELDS:
        sources[name] = f"coalesce({sources.get(name, 'null')}, 'default')"
    return {name: sources[name] for name in fields if name in sources}


def _days_of_periods(cells: Cells, mapped: Mapped, sources: dict[str, str]) -> dict[str, str]:
    """Returns SQL for the day of each field that holds weeks or months.

    A count is at the end of its week or month. A total is dated by its start, and says so.
    """
    fields, found = mapped.dataset.fields, {}
    for name in [name for name in sources if fields[name].kind is Kind.DAY]:
        if period := split_times.period_of(cells, sources[name]):
            saying = [each for each in PERIOD_NAMES if each in fields]
            found[name] = split_times.as_day(cells, sources[name], name, not saying)
            found |= {each: sql.literal(PERIOD_NAMES[each][period]) for each in saying}
    return found


def _from_headers(mapping: dict[str, list[str]]) -> dict[str, str]:
    """What the name of a mapped column says about all rows."""
    found = {}
    amounts = mapping.get("order_value") or mapping.get("line_value")
    if amounts and (currency := column_aliases.currency_in(amounts[0])):
        found["currency"] = currency
    if "state" in mapping and column_aliases.fits_alias(mapping["state"][0], "{activity}"):
        found["event_kind"] = "activity"
    for period in ("week_starting", "week_ending"):
        if "sale_date" in mapping and column_aliases.fits_alias(
            mapping["sale_date"][0], f"{{{period}}}"
        ):
            found["sale_period"] = period
    return {field: sql.literal(value) for field, value in found.items()}
