"""What imports noticed and skipped, for as long as no later file has mended it."""

from functools import cached_property

from etl.intake import bad_rows
from etl.problems import FileWarning, WarningKind
from etl.store import layouts, merge
from etl.store.log import SKIPPED, Log
from etl.store.records import Import
from etl.systems import revisions
from warehouse import sql
from warehouse.builds import CheckResult
from warehouse.catalogue import datasets
from warehouse.catalogue.fields import Kind
from workspace.directions import Direction

MOST_IMPORTS_NAMED = 20


def _to_look_into(record: Import, sheets_read: list[str | None]) -> list[FileWarning]:
    return [each for each in record.warnings(sheets_read) if each.kind is not WarningKind.HOW_READ]


class ImportWarnings:
    def __init__(self, connection: sql.Connection, log: Log, zone: str) -> None:
        self._connection, self._log, self._zone = connection, log, zone
        self._imports = log.imports()
        self._current: dict[str, set[int]] = {}

    def check_results(self) -> list[CheckResult]:
        """Returns a warning for each import that noticed something, newest first."""
        sheets_read: dict[str, list[str | None]] = {}
        for record in self._imports:
            sheets_read.setdefault(record.sha256, []).append(record.reading.sheet)
        # Each pull would notice the same again.
        latest_pulls = {record.source: record for record in self._imports if record.source}
        messages = [
            f"{record.title}: {' '.join(map(str, warnings))}"
            for record in reversed(self._imports)
            if (warnings := _to_look_into(record, sheets_read[record.sha256]))
            and latest_pulls.get(record.source or "", record) is record
            and not self._is_outdated(record)
        ]
        # Later files do not mend these, as they leave alone the fields and orders that they lack.
        messages += [
            f"{record.title}: {warning}"
            for record in reversed(layouts.without_repeated_pulls(self._imports))
            for warning in revisions.warnings_on_stored(record)
        ]
        if more := len(messages[MOST_IMPORTS_NAMED:]):
            messages[MOST_IMPORTS_NAMED:] = [
                f"{more:,} earlier imports have notes too. The Data page and `orderlens imports` "
                "show them."
            ]
        return [
            CheckResult(check="import_notes", severity="warning", rows=1, message=message)
            for message in messages
        ]

    def skipped(self, direction: Direction) -> list[tuple[Import, int]]:
        """The imports that skipped rows, each with how many of those are still missing."""
        return [
            (record, self._still_missing(record))
            for record in self._imports
            if record.skipped_rows and record.direction is direction
        ]

    def _still_missing(self, record: Import) -> int:
        """Counts an import's skipped rows that no later file has given.

        A row is known again by its ids. If they were bad, the whole file must come again.
        """
        dataset, fields = datasets.get(record.dataset), record.tables[record.table]
        ids = [
            name
            for name in dict.fromkeys([*dataset.key, *dataset.required])
            if name in fields and dataset.fields[name].kind is Kind.TEXT
        ]
        skipped = self._log.rows(record, SKIPPED)
        ids = [name for name in ids if name in self._connection.sql(skipped).columns]
        # Its rows may have gone to their client's own company, and another's have that number.
        is_by_client = (
            "order_id" in fields
            and "client_id" in record.reading.mapping.keys() | record.reading.constants.keys()
        )
        if is_by_client or "whose_orders" in record.reading.answers:
            ids.remove("company_id")
        later = f"from ({self._merged(record)}) where last_import > {record.position}"
        for day in [
            name for name in dataset.key if name in fields and dataset.fields[name].kind.is_time
        ]:
            # A later day's file holds the same products, and mends nothing.
            own = self._log.rows(record, record.table)
            later += f" and local_day({day}) <= (select max(local_day({day})) {own})"
        same = " and ".join(f"skipped.{name} is not distinct from later.{name}" for name in ids)
        if is_by_client:
            same += " and (skipped.client_id <> later.client_id) is not true"
        id_columns = sql.listed(
            sql.literal(" + ".join(record.reading.mapping.get(name, [name]))) for name in ids
        )
        missing, with_good_ids = sql.row(
            self._connection,
            f"""select count(*), count(*) filter (("column" not in ({id_columns})) is true
                or reason = {sql.literal(bad_rows.SAME_ORDER)})
            from ({skipped}) as skipped anti join ({later}) as later on {same}""",
        )
        is_whole_list = dataset.later is datasets.LaterFile.IS_THE_LIST
        if self._is_outdated(record):
            return 0 if is_whole_list else int(with_good_ids)
        return int(missing)

    def _is_outdated(self, record: Import) -> bool:
        """Whether another file of its layout has come since, and later files hold all its rows."""
        is_list = datasets.get(record.dataset).later is datasets.LaterFile.IS_THE_LIST
        if not is_list and self._latest_of_layout[record.import_id] == record.import_id:
            return False
        if record.dataset not in self._current:
            query = f"select list(distinct last_import) from ({self._merged(record)})"
            self._current[record.dataset] = set(sql.value(self._connection, query) or [])
        return record.position not in self._current[record.dataset]

    @cached_property
    def _latest_of_layout(self) -> dict[int, int]:
        layout_of = self._log.layout_numbers()
        latest = {layout_of[each.import_id]: each.import_id for each in self._imports}
        return {each.import_id: latest[layout_of[each.import_id]] for each in self._imports}

    def _merged(self, record: Import) -> str:
        dataset = datasets.get(record.table)
        merged = merge.table(self._log, self._imports, dataset, self._zone, record.direction)
        return merged.query(self._connection)
