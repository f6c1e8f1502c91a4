"""Queries and transactions on the state database.

It keeps SQLite's rollback journal. A write-ahead log needs a new file even to be read, and a full
disk has no room for one. Transactions must be short, as each makes the other writers wait.
"""

import errno
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import quote

from workspace.errors import Refused

FILE_NAME = "state.sqlite"
WAIT_SECONDS = 60
SYNCHRONOUS = "extra"
# The codes of SQLite that tell of the machine, and not of what the file holds.
SYSTEM_ERRORS = ("IOERR", "CANTOPEN", "READONLY", "PERM", "BUSY", "NOMEM")


class Damaged(Refused):
    def __init__(self) -> None:
        super().__init__(
            f"{FILE_NAME} in the workspace is damaged. Restore it from a backup, or move it away "
            "to go on without accounts, sources, notes and purchase orders."
        )


class _OpenTransactions(threading.local):
    def __init__(self) -> None:
        self.by_path: dict[Path, sqlite3.Connection] = {}


_OPEN = _OpenTransactions()


@dataclass(frozen=True)
class Database:
    path: Path

    def execute(self, statement: str, *values: object) -> list[Any]:
        """Runs one statement, and returns its rows."""
        with self.connection() as connection:
            return connection.execute(statement, values).fetchall()

    def insert(self, table: str, rows: Sequence[Mapping[str, object]]) -> None:
        """Adds rows that all have the same columns. Days and times are stored as text."""
        if not rows:
            return
        columns, marks = ", ".join(rows[0]), ", ".join("?" for _ in rows[0])
        values = ([str(v) if isinstance(v, date) else v for v in row.values()] for row in rows)
        with self.transaction() as connection:
            connection.executemany(f"insert into {table} ({columns}) values ({marks})", values)

    def as_bytes(self) -> bytes:
        """Returns the whole database as a file would hold it, unless it is damaged."""
        with self.transaction() as connection:
            if connection.execute("pragma quick_check").fetchall() != [("ok",)]:
                raise Damaged
            return connection.serialize()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Saves all that this thread changes within it, or nothing. One within another joins it.

        Only one runs at a time, so it also guards changes to the settings and the secrets.
        """
        if self.path in _OPEN.by_path:
            yield _OPEN.by_path[self.path]
            return
        with self.connection() as connection:
            connection.execute("begin immediate")
            _OPEN.by_path[self.path] = connection
            try:
                yield connection
                connection.execute("commit")
            finally:
                del _OPEN.by_path[self.path]

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """Gives the open transaction's connection, or a new one.

        Closing rolls back what is unsaved.
        """
        try:
            if self.path in _OPEN.by_path:
                yield _OPEN.by_path[self.path]
                return
            address = f"file:{quote(bytes(self.path))}?mode=rw"
            opened = sqlite3.connect(address, WAIT_SECONDS, isolation_level=None, uri=True)
            with closing(opened):
                opened.execute(f"pragma synchronous = {SYNCHRONOUS}")
                # Or a backup would hold what was deleted.
                opened.execute("pragma secure_delete = on")
                yield opened
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            # These are faults of the program, and nobody should restore a backup for them.
            raise
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error
        except UnicodeEncodeError as error:
            raise Refused("A text is not valid UTF-8, and cannot be stored.") from error

    def _explained(self, error: sqlite3.DatabaseError) -> Exception:
        """Turns SQLite's error into the one that a plain file would have given."""
        # Python's own errors, such as for a text that is not UTF-8, have no code.
        code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
        if code == "FULL":
            return OSError(errno.ENOSPC, str(error), str(self.path))
        if code.startswith(SYSTEM_ERRORS):
            return OSError(errno.EIO, str(error), str(self.path))
        return Damaged()
