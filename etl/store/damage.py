"""Finds the imports that cannot be read whole, and those that would be lost with them."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from etl.store.log import RECORD, SKIPPED, Log, table_names
from warehouse import sql
from workspace.errors import Refused
from workspace.plurals import some

MOST_NAMED = 5


@dataclass(frozen=True)
class Damage:
    import_id: int
    problem: str
    # The later imports that build on it.
    dependants: tuple[int, ...] = ()

    def __str__(self) -> str:
        said = f"Import {self.import_id} is damaged: {self.problem}."
        if self.dependants:
            said += f" Removing it also removes {named(self.dependants)}, as they share rows."
        return said


def found(log: Log, skipped: Collection[int] = ()) -> list[Damage]:
    """The imports that should be there and cannot be read whole."""
    return [
        Damage(import_id, cause, lost_with(log, import_id))
        for import_id in range(1, log.next_id())
        if import_id not in skipped
        # The second look is for an import whose files were being replaced during the first.
        if not log.is_removed(import_id)
        and problem(log, import_id)
        and (cause := problem(log, import_id))
    ]


def refuse(log: Log) -> None:
    """Refuses a damaged log. Whatever changes the log or builds from it begins with this."""
    log.read_again()
    if damaged := found(log):
        raise Refused(
            f"{' '.join(map(str, damaged))} Restore its folder from a backup, or remove the "
            f"import (on the Data page, or with `orderlens remove {damaged[0].import_id}`) and "
            "add its file again, and those of any that went with it."
        )


def problem(log: Log, import_id: int, only_rows: bool = False) -> str | None:
    def shown(name: str) -> Path:
        return log.place(import_id).relative_to(log.workspace.root) / name

    record = log.record(import_id)
    if record is None:
        return f"{shown(RECORD)} is missing or cannot be read"
    for name in [name for name in table_names(record) if not (only_rows and name == SKIPPED)]:
        file, checksum = record.file_of(name), record.seals.get(name)
        path = log.file_in(import_id, file)
        if not (checksum.fits(path) if checksum else sql.is_whole_parquet(Path(path))):
            return f"{shown(file)}, from {record.file}, is missing, cut short or changed"
    # A removal may be stopped before the rows are handed over, and they may then be lost.
    earlier = record.builds_on
    if earlier and log.is_removed(earlier) and problem(log, earlier, only_rows=True):
        return (
            f"it needs rows of import {earlier}, which was removed. A backup helps only if "
            f"all of {log.folder.name}/ is restored"
        )
    return None


def lost_with(log: Log, import_id: int) -> tuple[int, ...]:
    return dependants(log, import_id) if problem(log, import_id, only_rows=True) else ()


def dependants(log: Log, import_id: int) -> tuple[int, ...]:
    chain = [import_id]
    for record in log.history():
        if record.builds_on in chain:
            chain.append(record.import_id)
    return tuple(each for each in chain[1:] if not log.is_removed(each))


def named(imports: tuple[int, ...]) -> str:
    return f"import{'s' if imports[1:] else ''} {some(list(map(str, imports)), MOST_NAMED)}"
