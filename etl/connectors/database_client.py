"""Asks a database, in a process of its own: nothing else can stop a driver that hangs."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from sqlalchemy import make_url

from etl.connectors.address import Address, refuse_own_files
from etl.connectors.messages import QUERY_FAILED, REFUSED, Changes, Task
from etl.connectors.shutdown import CANCEL_SECONDS
from etl.readers.fetched import Fetched
from workspace import settings
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.work_folders import WorkFolder

# The process keeps to its own limits. This is for a driver that blocks even those.
SPARE_SECONDS = 45


def tables(workspace: Workspace, address: Address) -> list[str]:
    """Tries the connection, and lists what can be read through it."""
    found: list[str] = json.loads(_ask(workspace, address, None, None, Path()))
    return found


def fetch(
    workspace: Workspace, address: Address, query: str, path: Path, changes: Changes | None = None
) -> Fetched:
    """Writes the query's rows to a file that `pulled_file` reads."""
    statement = query.strip().strip("; \n\r\t")
    return Fetched.model_validate_json(_ask(workspace, address, statement, changes, path))


def _ask(
    workspace: Workspace, address: Address, query: str | None, changes: Changes | None, path: Path
) -> bytes:
    # A link may have been put in the file's place since the source was saved.
    refuse_own_files(make_url(address.url), workspace)
    seconds = settings.load(workspace).pull_limit_seconds
    with WorkFolder() as folder:
        task = Task(
            url=address.url,
            password=address.password,
            seconds=seconds,
            folder=folder,
            query=query,
            changes=changes,
        )
        status, answer = _run(task, path)
        if status == QUERY_FAILED and changes:
            task.changes = None
            task.narrowing_failure = (
                "The database cannot run its query as a subquery that is filtered by "
                f"{changes.since_column}. {answer.decode()} Put the query into a view, and select "
                "from that."
            )
            status, answer = _run(task, path)
    if status == QUERY_FAILED:
        raise Refused(f"The query failed. {answer.decode()}")
    if status == REFUSED:
        raise Refused(answer.decode())
    if status:
        raise Refused("The database's driver stopped without a reason, perhaps for lack of memory.")
    return answer


def _run(task: Task, path: Path) -> tuple[int, bytes]:
    """Runs the reader, and returns its status and its answer."""
    # If this process is killed, the reader finds its pipes closed and cancels the query. In a
    # session of its own, it outlives a signal to the whole process group for long enough.
    with subprocess.Popen(
        [sys.executable, "-m", __package__, path.resolve()],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as reader:
        try:
            # The task goes through a pipe, as other users of the machine can see a command line.
            given = task.model_dump_json().encode()
            answer, _ = reader.communicate(given, task.seconds + SPARE_SECONDS)
        except subprocess.TimeoutExpired:
            reader.kill()
            too_long = f"The database had not finished after {task.seconds:,g} seconds."
            raise Refused(too_long) from None
        except KeyboardInterrupt:
            # To cancel, it connects again, and so needs the task's folder for a moment longer.
            assert reader.stderr
            reader.stderr.close()
            with suppress(subprocess.TimeoutExpired):
                reader.wait(CANCEL_SECONDS)
            raise
    return reader.returncode, answer
