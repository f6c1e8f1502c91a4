"""The same file again: it changes nothing, or corrects how it was read."""

from etl import systems
from etl.problems import WarningKind
from etl.reconcile.batch import Batch
from etl.store.records import Import, ImportConfig, RowFilter
from warehouse.catalogue.datasets import BESIDE_ORDERS

# One file is never both of these.
EITHER_OR = ({"inbound", "orders"}, {"inbound", "incoming_stock"})


def is_repeat(batch: Batch) -> bool:
    """Whether adding the file would change nothing."""
    repeated = [each for each in _same_file(batch) if _is_read_alike(each, batch)]
    of_dataset = [each for each in batch.imports if batch.record.table in each.tables]
    # Among sales that add up, a file that came again would count twice wherever it stands.
    is_adding_up = any(each.adds_to_days for each in of_dataset)
    # An earlier list of products or rules is added again in order to go back to it.
    is_never_news = is_adding_up or batch.dataset.has_stages or batch.dataset.name in BESIDE_ORDERS
    return bool(repeated) and (is_never_news or repeated[-1] is of_dataset[-1])


def replace_earlier(batch: Batch) -> None:
    """Puts the file in the place of its earlier imports, if it is now read in another way."""
    earlier = _same_file(batch)
    if all(_is_read_alike(each, batch) for each in earlier):
        return
    batch.record.replaces = [each.import_id for each in earlier]
    batch.record.merged_before = max(earlier, key=lambda each: each.position).import_id


def earlier_answer(batch: Batch, question: str) -> str | None:
    """What was answered when this very file was last added."""
    earlier = _same_file(batch)
    return earlier[-1].reading.answers.get(question) if earlier else None


def with_other_filters(batch: Batch) -> list[Import]:
    """The imports of this very file that hold other rows of it, and so stay."""
    own = _filters(batch.record)
    return [each for each in _same_source(batch) if _filters(each) != own]


def _same_file(batch: Batch) -> list[Import]:
    own = _filters(batch.record)
    return [each for each in _same_source(batch) if _filters(each) == own]


def _same_source(batch: Batch) -> list[Import]:
    def source(record: Import) -> tuple[object, ...]:
        return (record.sha256, record.reading.sheet, record.reading.constants)

    return [
        each
        for each in batch.imports
        if source(each) == source(batch.record)
        and {each.dataset, batch.record.dataset} in ({each.dataset}, *EITHER_OR)
    ]


def _filters(record: Import) -> list[RowFilter]:
    # The filters that a known system has, or once had, are no choice of other rows.
    system = systems.of(record.header)
    usual = system.filters(record.header) + system.former_filters(record.header) if system else []
    return [each for each in record.reading.filters or [] if each not in usual]


def _is_read_alike(earlier: Import, batch: Batch) -> bool:
    def way(import_config: ImportConfig) -> tuple[object, ...]:
        return (
            import_config.dataset,
            import_config.layout,
            import_config.words,
            import_config.encoding,
            import_config.date_order,
            import_config.decimal,
        )

    is_answered_alike = all(
        _is_answered(earlier, question, choice)
        for question, choice in batch.answers.asked.answers.items()
    )
    # A later release may work out more fields from the same columns.
    stored = {name for fields in earlier.tables.values() for name in fields}
    is_stored_alike = stored >= set(batch.fields)
    # Format 2 left out or joined other rows, which shows in its warnings.
    if earlier.version == 2 and not all(
        warning in earlier.notes for warning in batch.rows.warnings
    ):
        is_stored_alike = False
    return (
        way(earlier.reading) == way(batch.record.reading) and is_answered_alike and is_stored_alike
    )


def _is_answered(earlier: Import, question: str, choice: str) -> bool:
    """Whether the import already is as this answer would make it."""
    if question != "behind":
        return earlier.reading.answers.get(question) == choice
    if choice == "undo":
        return all(warning.kind is not WarningKind.OLDER_EXPORT for warning in earlier.notes)
    return earlier.reading.answers.get(question) != "undo"
