"""What became of the inbox's files at the last refresh."""

from pydantic import BaseModel, TypeAdapter

from etl.problems import Problem
from warehouse.builds import CheckResult
from workspace import durable
from workspace.home import Home

FILE_NAME = "inbox.json"
CHECK = "inbox"


class InboxFile(BaseModel):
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


_FILE = TypeAdapter(list[InboxFile])


def load(home: Home) -> list[InboxFile]:
    return durable.read_or(home.root / FILE_NAME, _FILE, [])


def save(home: Home, files: list[InboxFile]) -> None:
    durable.write_text(home.root / FILE_NAME, _FILE.dump_json(files).decode())


def forget(home: Home) -> None:
    (home.root / FILE_NAME).unlink(missing_ok=True)


def waiting(home: Home) -> list[InboxFile]:
    return [each for each in load(home) if each.problem]


def check_results(home: Home) -> list[CheckResult]:
    """Only the names. The command line and the Data page each word the files' problems."""
    names = [each.file for each in waiting(home)]
    if not names:
        return []
    message = f"Files in the inbox were left alone: {', '.join(names)}."
    return [CheckResult(check=CHECK, severity="warning", rows=len(names), message=message)]
