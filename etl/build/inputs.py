"""What models read that no model makes: the merged datasets, the settings and the clock."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from etl import fixed_inputs
from etl.build.import_warnings import ImportWarnings
from etl.store import layouts, marked_orders, outlines
from etl.store.log import Log
from etl.store.merge import Merged
from warehouse import notes, sql
from warehouse.catalogue.datasets import DATASETS
from workspace.settings import Settings


@dataclass(frozen=True)
class Table:
    # Changes whenever its rows may have.
    fingerprint: str
    # Gives its SQL, and may have work to do first.
    query: Callable[[], str]
    reads: tuple[str, ...] = ()


def fingerprint_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def tables(
    connection: sql.Connection, log: Log, config: Settings, as_of: datetime | None
) -> dict[str, Table]:
    """A dataset without imports is an empty table."""
    imports = log.imports()
    found = {name: _fixed(query) for name, query in fixed_inputs.queries(config, as_of).items()}
    # Only views read the notes, and the gateway gives them the real ones.
    found |= {name: _fixed(query) for name, query in notes.Snapshot().tables().items()}
    for name, dataset in DATASETS.items():
        merged = Merged.of(log, imports, dataset, config.zone)
        found[f"src_{name}"] = Table(merged.fingerprint, partial(merged.query, connection))

    found["marked_orders"] = Table(marked_orders.fingerprint(log), partial(marked_orders.rows, log))

    of_orders = [record for record in imports if DATASETS[record.dataset].has_stages]
    described = outlines.described(of_orders, layouts.numbers(log.history()))
    fingerprint = fingerprint_of(outlines.VERSION, described, [each.identity for each in of_orders])

    def files() -> str:
        outlined = outlines.stored(connection, log, of_orders, config.zone)
        return f"from ({described}) inner join ({outlined}) using (import_id)"

    found["src_files"] = Table(fingerprint, files)
    found["src_listed_items"] = Table(fingerprint, partial(outlines.listed_items, log, of_orders))
    return found


def skipped_imports(warnings: ImportWarnings) -> dict[str, Table]:
    rows = [
        f"({sql.literal(record.file)}, {record.rows + record.skipped_rows}, {missing})"
        for record, missing in warnings.skipped()
    ]
    values = sql.listed(["('', 0, 0)", *rows])
    query = f"from (values {values}) as imports (file, all_rows, missing_rows)"
    return {"skipped_imports": _fixed(query)}


def _fixed(query: str) -> Table:
    return Table(query, lambda: query)
