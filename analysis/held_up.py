"""What keeps newer data from the figures."""

from analysis.words import Sentence, Strong
from etl.build import refresh_history
from etl.inbox import state as inbox_state
from etl.pulls import refreshing
from warehouse.gateway import Gateway
from workspace.home import Home
from workspace.plurals import counted

UNFINISHED = "The last refresh did not finish."
SEE_DATA_PAGE = " The Data page says why."


def causes(gateway: Gateway) -> dict[str, Sentence]:
    """Each under a name that stays while it holds. A user who is limited to clients gets none."""
    if gateway.clients:
        return {}
    found: dict[str, Sentence] = {}
    if unfinished_refresh(gateway.home) is not None:
        found["refresh_failed"] = [Strong(UNFINISHED)]
    if waiting := inbox_state.waiting(gateway.home):
        files = Strong(counted(len(waiting), "file"))
        found["inbox"] = ["Waiting in the inbox: ", files, f".{SEE_DATA_PAGE}"]
    if failing := failing_sources(gateway):
        found["sources"] = [Strong(failing), f", so the figures may be out of date.{SEE_DATA_PAGE}"]
    return found


def failing_sources(gateway: Gateway) -> str | None:
    failing = sum(result.check == refreshing.CHECK for result in gateway.check_results)
    return f"{counted(failing, 'source')} failed" if failing else None


def unfinished_refresh(home: Home) -> str | None:
    """Why the last refresh did not finish, if it did not."""
    runs = refresh_history.runs(home)
    return runs[0].message if runs and runs[0].result in ("failed", "interrupted") else None
