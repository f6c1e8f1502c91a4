"""Mends how an earlier release read a known system's export, so that it is not remembered wrong."""

from etl import systems
from etl.problems import FileWarning, WarningKind
from etl.store.records import Import, ImportConfig


def revised(record: Import, header: list[str]) -> ImportConfig:
    """The import's config for a file with this header. What the user chose in it stays."""
    system, import_config = systems.of(record.header), record.reading
    if not (system and system.revision and system.dataset == record.dataset):
        return import_config
    if record.version >= system.revision.format:
        return import_config
    mapping = system.without_misleading(import_config.mapping)
    used = {systems.column_in(header, name) for names in mapping.values() for name in names}
    used |= {systems.column_in(header, name) for name in import_config.kept_names}
    mapping |= {
        field: columns
        for field, columns in system.mapping(header).items()
        if field in system.revision.fields and field not in mapping and used.isdisjoint(columns)
    }
    # Without filters, an import config gets those that the system has now.
    has_former_filters = import_config.filters == system.former_filters(record.header)
    filters = None if import_config.filters and has_former_filters else import_config.filters
    return import_config.model_copy(update={"mapping": mapping, "filters": filters})


def warnings_on_stored(record: Import) -> list[FileWarning]:
    """Warns of an import that would now be read in another way."""
    rows = "stock" if record.dataset == "stock_snapshot" else "orders"
    return _warnings(record, f"Add this file again to correct its {rows}, or remove its import.")


def warnings_on_next(earlier: Import) -> list[FileWarning]:
    """Says why a file is not read as the last one of its layout was."""
    return _warnings(earlier, "That is corrected for this file and for later ones.")


def _warnings(record: Import, consequence: str) -> list[FileWarning]:
    system = systems.of(record.header)
    if not (system and system.revision) or revised(record, record.header) == record.reading:
        return []
    facts = f"An earlier version of Orderlens misread {system.name}. It {system.revision.fault}."
    return [FileWarning(WarningKind.CHANGES_STORED, f"{facts} {consequence}")]
