"""Creates the state database, and runs the numbered scripts in `migrations` that it has not had."""

from collections.abc import Callable
from pathlib import Path

from workspace import durable
from workspace.errors import Refused
from workspace.state import old_files
from workspace.state.database import Damaged, Database

SCRIPTS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
SMALLEST_PAGE_BYTES = 512


def is_current(state: Database) -> bool:
    return state.path.exists() and _version(state) >= len(SCRIPTS)


def forget_earlier_upgrade(state: Database) -> None:
    """Readies a workspace that an older program may have changed since an upgrade was begun."""
    if state.path.exists():
        raise Refused(
            f"This workspace is from an older Orderlens, yet has a {state.path.name}, as when an "
            "old backup is copied over a newer workspace. Restore the backup into an empty folder, "
            "so that nothing newer is mixed with it."
        )
    state.path.with_suffix(".ready").unlink(missing_ok=True)


def migrate(state: Database, lock_out_older_programs: Callable[[], None]) -> None:
    """Brings the state database up to date.

    It can be killed at any point, and then goes on from there. The caller holds the data lock.
    """
    # While this file exists, it holds all that the old files did, and some of them may be gone.
    ready = state.path.with_suffix(".ready")
    if not (state.path.exists() or ready.exists()):
        _create(ready)
    # Only now, so that a damaged old file leaves the workspace as it was.
    lock_out_older_programs()
    if not state.path.exists():
        old_files.delete(state.path.parent)
        durable.publish(ready, state.path)
    for number in range(_version(state) + 1, len(SCRIPTS) + 1):
        _run_script(state, number)


def _create(path: Path) -> None:
    for abandoned in path.parent.glob(f".{path.name}.*"):
        abandoned.unlink()
    with durable.replacing(path) as draft:
        _run_script(Database(draft), 1)
        old_files.copy_into(Database(draft), path.parent)


def _run_script(state: Database, number: int) -> None:
    script = SCRIPTS[number - 1].read_text(encoding="utf-8")
    with state.connection() as connection:
        connection.executescript(
            f"begin immediate; {script} pragma user_version = {number}; commit"
        )


def _version(state: Database) -> int:
    version: int = state.execute("pragma user_version")[0][0]
    # SQLite takes an empty file for a new database, and fills up a last page that is cut short.
    if version == 0 or state.path.stat().st_size % SMALLEST_PAGE_BYTES:
        raise Damaged
    return version
