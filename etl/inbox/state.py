"""What became of the inbox's files at the last refresh, and which were dismissed."""

from collections.abc import Iterable
from pathlib import PurePath

from pydantic import BaseModel

from etl.problems import Problem
from warehouse.builds import CheckResult
from workspace.home import Workspace
from workspace.plurals import some
from workspace.state.tables import Table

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
    def version(self) -> str:
        """The file's name and hash: one that is overwritten with other content is new."""
        return f"{self.sha256} {self.file}"

    @property
    def is_in_subfolder(self) -> bool:
        return "/" in self.file

    @property
    def can_be_dismissed(self) -> bool:
        """Whether there is a file to dismiss.

        The warning that the inbox itself cannot be read has no file behind it, and must stay.
        """
        return bool(self.saved_at or self.size)


_FILES = Table("inbox_files", InboxFile, can_be_lost=True)
# By their versions. A refresh does not write here, so it cannot undo a dismissal.
_DISMISSED = Table("dismissed_files", InboxFile, can_be_lost=True)


def load(workspace: Workspace) -> list[InboxFile]:
    return sorted(_FILES.load(workspace).values(), key=lambda each: PurePath(each.file))


def save(workspace: Workspace, files: list[InboxFile]) -> None:
    _FILES.save(workspace, {each.file: each for each in files})


def waiting(workspace: Workspace) -> list[InboxFile]:
    versions = dismissed_versions(workspace)
    return [each for each in load(workspace) if each.problem and each.version not in versions]


def dismissed(workspace: Workspace) -> list[InboxFile]:
    versions = dismissed_versions(workspace)
    return [each for each in load(workspace) if each.problem and each.version in versions]


def dismissed_versions(workspace: Workspace) -> set[str]:
    return set(_DISMISSED.load(workspace))


def dismiss(workspace: Workspace, files: Iterable[InboxFile]) -> None:
    """Keeps these files from being taken or named for as long as their content stays the same."""
    with _DISMISSED.editing(workspace) as versions:
        versions |= {each.version: each for each in files}


def bring_back(workspace: Workspace, files: Iterable[InboxFile]) -> None:
    with workspace.state.transaction():
        for each in files:
            _DISMISSED.delete(workspace, each.version)


def check_results(workspace: Workspace) -> list[CheckResult]:
    """Returns a warning that names the waiting files.

    The command line and the Data page each word the files' problems.
    """
    names = [each.file for each in waiting(workspace)]
    if not names:
        return []
    message = f"Files in the inbox were left alone: {some(names, MOST_NAMED)}."
    return [CheckResult(check=CHECK, severity="warning", rows=len(names), message=message)]
