"""What people have noted on orders: reasons, notes, owners and snoozes.

They are one Parquet file with a row for each change, which reports join as they run. It is replaced
whole by a rename, so a copy of the workspace that is taken at any moment holds a whole one.
"""

import shutil
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from warehouse import sql
from warehouse.metrics.dimensions import UNKNOWN
from workspace.errors import Refused
from workspace.home import Home
from workspace.work_folders import WorkFolder

# A change's `noted_field` is reason, note, owner or snoozed_until. An empty value clears it.
NO_CHANGES = """
    select null::bigint as change_no, null::varchar as company_id, null::varchar as order_id,
        null::varchar as client_id, null::varchar as noted_field, null::varchar as noted_value,
        null::varchar as noted_by, null::timestamptz as noted_at
    where false"""


@dataclass(frozen=True)
class Snapshot:
    """The file as it was at one moment. The copy lasts as long as this does."""

    copy: WorkFolder | None = None

    @property
    def changes(self) -> str:
        return sql.read_parquet(self.copy.path / "notes.parquet") if self.copy else NO_CHANGES

    def tables(self, clients: tuple[str, ...] = ()) -> dict[str, str]:
        """What models read. A user who is limited to clients gets their reasons, and no more."""
        # An order may have had no client yet when it got its reason.
        theirs = f"client_id in ({sql.listed(map(sql.literal, [*clients, UNKNOWN]))})"
        return {
            "noted_changes": NO_CHANGES if clients else self.changes,
            "noted_reasons": f"""
                select change_no, company_id, order_id, client_id, noted_value
                from ({self.changes})
                where noted_field = 'reason' and {theirs if clients else "true"}""",
        }


def path(home: Home, is_sample: bool) -> Path:
    """What is tried out on the sample must not land on real orders with the same numbers."""
    return home.root / ("sample_notes.parquet" if is_sample else "notes.parquet")


def snapshot(file: Path) -> Snapshot:
    try:
        facts = file.stat()
    except FileNotFoundError:
        return Snapshot()
    return _copied(file, (facts.st_ino, facts.st_mtime_ns, facts.st_size))


def refuse_damage(file: Path) -> None:
    if file.exists() and not sql.is_whole_parquet(file):
        raise Refused(
            f"{file.name} in the workspace is damaged. Restore it from a backup, or move it away "
            "to go on without the reasons and notes that were given by hand."
        )


@lru_cache(maxsize=4)
def _copied(file: Path, _version: tuple[int, ...]) -> Snapshot:
    refuse_damage(file)
    folder = WorkFolder()
    shutil.copyfile(file, folder.path / "notes.parquet")
    return Snapshot(folder)
