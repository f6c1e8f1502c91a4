"""What became of the inbox's files at the last refresh."""

from pydantic import BaseModel, TypeAdapter

from etl.problems import Problem
from warehouse.builds import Finding
from workspace import durable
from workspace.home import Home

FILE_NAME = "inbox.json"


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


def findings(home: Home) -> list[Finding]:
    left = [f"{each.file}: {_in_words(each.problem)}" for each in load(home) if each.problem]
    if not left:
        return []
    message = "Files in the inbox were left alone. " + " ".join(left)
    return [Finding(check="inbox", severity="warning", rows=len(left), message=message)]


def _in_words(problem: Problem) -> str:
    if problem.question is None:
        return str(problem)
    return (
        f"{problem} {problem.question.title} Answer on the Data page, or add the file by hand with "
        f"--answer {problem.question.name}=CHOICE."
    )
