"""The columns that the imports keep, and deleting one for good."""

from collections.abc import Sequence

from etl.store import damage, merged_files, saved_sources
from etl.store.log import Log
from etl.store.records import Import
from warehouse.catalogue import kept
from warehouse.catalogue.kept import KeptColumn
from workspace import settings
from workspace.errors import Refused
from workspace.settings import Settings


def of(imports: Sequence[Import], config: Settings) -> list[KeptColumn]:
    """Lists the kept columns in the order in which they came.

    A column is labelled as its first file named it.
    """
    found: dict[str, KeptColumn] = {}
    for record in imports:
        amounts = record.reading.amount_names
        for header, name in [*record.reading.kept_names.items(), *amounts.items()]:
            label = config.column_labels.get(name) or header
            is_shared = name in config.shared_columns
            column = found.setdefault(
                name, KeptColumn(name=name, label=label, datasets=[], is_shared=is_shared)
            )
            column.is_amount = name in amounts.values()
            column.datasets = sorted({*column.datasets, *filter(record.kept_in, record.tables)})
    return list(found.values())


def delete(log: Log, name: str) -> None:
    """Takes a column out of every import, layout and source. Builds lose it at the next refresh."""
    with log.workspace.data_lock:
        damage.refuse(log)
        stored = {each.import_id for record in log.imports() for each in log.chain(record)}
        keeping = [each for each in log.history() if _stored_as(each, name)]
        if not keeping:
            raise Refused(f"No import has a custom column {name}.")
        with saved_sources.SOURCES.editing(log.workspace) as sources:
            for import_config in (source.reading for source in sources.values()):
                import_config.kept = {
                    column: None if each == name else each
                    for column, each in (import_config.kept or {}).items()
                }
                import_config.summed = {
                    column: None if each and each.name == name else each
                    for column, each in import_config.summed.items()
                }
        # Newest first: an import may have fewer columns than one that it builds on, never more.
        for record in reversed(keeping):
            _without(log, record, name, has_rows=record.import_id in stored)
        merged_files.delete_unused(log)
        # A later column of this name is another one, and must not come out shared.
        saved = settings.load(log.workspace)
        labels = {each: label for each, label in saved.column_labels.items() if each != name}
        shared = [each for each in saved.shared_columns if each != name]
        settings.save(
            log.workspace, {"column_labels": labels or None, "shared_columns": shared or None}
        )


def _stored_as(record: Import, name: str) -> str | None:
    """The column of an import's tables that has this name, if there is one."""
    either = (kept.stored_as(name), kept.amount_stored_as(name))
    return next((each for each in either if each in record.kept_columns), None)


def _without(log: Log, record: Import, name: str, has_rows: bool) -> None:
    revised = record.revised()
    revised.reading.kept = {
        column: each for column, each in record.reading.kept_names.items() if each != name
    }
    revised.reading.summed = {
        column: each for column, each in record.reading.amounts.items() if each.name != name
    }
    log.delete_column(revised, str(_stored_as(record, name)), has_rows)
