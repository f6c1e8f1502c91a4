"""A refresh in a process of its own, so that its memory and its failures are not the app's."""

import json
import subprocess
import sys
from pathlib import Path
from threading import Thread

from etl import failures
from etl.build.refresh import refresh
from workspace.errors import Refused
from workspace.home import Workspace

STOPPED = "The refresh stopped before it finished. The last build stays live."


class Job:
    def __init__(self, workspace: Workspace, by: str) -> None:
        self.step, self.share = "Starting", 0.0
        self.problem: str | None = None
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__, str(workspace.root), by],
            cwd=Path(__file__).parents[2],
            stdout=subprocess.PIPE,
        )
        self._listener = Thread(target=self._listen, daemon=True)
        self._listener.start()

    def is_done_within(self, seconds: float) -> bool:
        self._listener.join(seconds)
        return not self._listener.is_alive()

    def _listen(self) -> None:
        with self._process as process:
            for line in process.stdout or []:
                self.step, self.share, self.problem = json.loads(line)
        if process.returncode:
            self.problem = self.problem or STOPPED


def _say(step: str, share: float, problem: str | None = None) -> None:
    print(json.dumps([step, share, problem]), flush=True)


if __name__ == "__main__":
    try:
        refresh(Workspace.open(Path(sys.argv[1])), by=sys.argv[2], progress=_say)
    except (Refused, OSError) as error:
        _say("Failed", 1, failures.in_words(error))
