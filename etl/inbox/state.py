"""What became of the inbox's files at the last refresh, and which were dismissed."""

from collections.abc import Iterable

from pydantic import BaseModel, TypeAdapter

from etl.problems import Problem
from warehouse.builds import CheckResult
from workspace import durable
from workspace.home import Home
from workspace.plurals import some

FILE_NAME = "inbox.json"
# Apart from it, so that dismissing a file need not wait for a refresh.
DISMISSED_FILE_NAME = "inbox_dismissed.json"
CHECK = "inbox"
MOST_NAMED = 20


class InboxFile(BaseModel):
    # Its path within the inbox, with `/` after each subfolder.
    file: str
    # Its size and time spare hashing it again at every refresh.
    size: int = 0
    saved_at: float = 0
    sha256: str = ""
    # It was overwritten after this import, so it is news even if it holds what an earlier one did.
    news_after: int = 0
    # How many refreshes ended while they read it.
    stops: int = 0
    problem: Problem | None = None
    # Whether a manager can do anything about its problem on the Data page.
    can_be_opened: bool = True

    @property
    def version(self) -> tuple[str, str]:
        """A file that is overwritten with other content is another version."""
        return self.file, self.sha256

    @property
    def is_in_subfolder(self) -> bool:
        return "/" in self.file

    @property
    def can_be_dismissed(self) -> bool:
        """The warning that the inbox itself cannot be read has no file behind it, and must stay."""
        return bool(self.saved_at or self.size)


_FILE = TypeAdapter(list[InboxFile])
_DISMISSED = TypeAdapter(set[tuple[str, str]])


def load(home: Home) -> list[InboxFile]:
    return durable.read_or(home.root / FILE_NAME, _FILE, [])


def save(home: Home, files: list[InboxFile]) -> None:
    durable.write_text(home.root / FILE_NAME, _FILE.dump_json(files).decode())


def forget(home: Home) -> None:
    (home.root / FILE_NAME).unlink(missing_ok=True)


def waiting(home: Home) -> list[InboxFile]:
    versions = dismissed_versions(home)
    return [each for each in load(home) if each.problem and each.version not in versions]


def dismissed(home: Home) -> list[InboxFile]:
    versions = dismissed_versions(home)
    return [each for each in load(home) if each.problem and each.version in versions]


def dismissed_versions(home: Home) -> set[tuple[str, str]]:
    return durable.read_or(home.root / DISMISSED_FILE_NAME, _DISMISSED, set())


def dismiss(home: Home, files: Iterable[InboxFile]) -> None:
    """Keeps these files from being taken or named for as long as their content stays the same."""
    with home.admin_lock:
        _save_dismissed(home, dismissed_versions(home) | {each.version for each in files})


def bring_back(home: Home, files: Iterable[InboxFile]) -> None:
    with home.admin_lock:
        _save_dismissed(home, dismissed_versions(home) - {each.version for each in files})


def _save_dismissed(home: Home, versions: set[tuple[str, str]]) -> None:
    durable.write_text(home.root / DISMISSED_FILE_NAME, _DISMISSED.dump_json(versions).decode())


def check_results(home: Home) -> list[CheckResult]:
    """Only the names. The command line and the Data page each word the files' problems."""
    names = [each.file for each in waiting(home)]
    if not names:
        return []
    message = f"Files in the inbox were left alone: {some(names, MOST_NAMED)}."
    return [CheckResult(check=CHECK, severity="warning", rows=len(names), message=message)]
