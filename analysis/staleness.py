"""What keeps newer data from the figures."""

from analysis import segments, vocabulary, words
from analysis.query_context import QueryContext
from analysis.words import Sentence, Strong
from etl.build import refresh_history
from etl.inbox import state as inbox_state
from etl.store import saved_sources
from etl.sync import refreshing
from warehouse.catalogue.datasets import DATASETS
from warehouse.gateway import Gateway
from workspace.directions import Direction
from workspace.home import Workspace
from workspace.plurals import counted, some

MOST_CLIENTS_NAMED = 5
UNFINISHED = "The last refresh did not finish."
SEE_DATA_PAGE = " The Data page says why."


def causes(gateway: Gateway) -> dict[str, Sentence]:
    """Says what keeps newer data from the figures.

    Each cause has a name that stays the same while it holds. A user who is limited to clients gets
    none.
    """
    if gateway.clients:
        return {}
    found: dict[str, Sentence] = {}
    if unfinished_refresh(gateway.workspace) is not None:
        found["refresh_failed"] = [Strong(UNFINISHED)]
    if waiting := inbox_state.waiting(gateway.workspace):
        files = Strong(counted(len(waiting), "file"))
        found["inbox"] = ["Waiting in the inbox: ", files, f".{SEE_DATA_PAGE}"]
    if failing := failing_sources(gateway):
        outdated = f", so {fed_by_failing_sources(gateway)} may be out of date."
        found["sources"] = [Strong(failing), outdated + SEE_DATA_PAGE]
    if with_questions := sources_with_questions(gateway):
        found["source_questions"] = [
            Strong(with_questions),
            ". An admin can answer on the Data page.",
        ]
    return found


def fed_by_failing_sources(gateway: Gateway) -> str:
    """Names the figures that the failing sources feed, with their direction if it is only one."""
    sources = saved_sources.load(gateway.workspace)
    sync_states = saved_sources.active_sync_states(gateway.workspace)
    fed = {sources[name].reading.dataset for name, each in sync_states.items() if each.failure}
    directions = {DATASETS[name].direction for name in fed if name}
    if directions == {Direction.INBOUND}:
        return "the inbound figures"
    are_orders = all(name and "order_id" in DATASETS[name].required for name in fed)
    if gateway.published.inbound and are_orders and directions == {Direction.OUTBOUND}:
        return "the outbound figures"
    return "the figures"


def sources_with_questions(gateway: Gateway) -> str | None:
    sync_states = saved_sources.active_sync_states(gateway.workspace).values()
    with_questions = sum(bool(sync_state.questions) for sync_state in sync_states)
    return f"{counted(with_questions, 'source')} with a question" if with_questions else None


def paused_sources(gateway: Gateway) -> str | None:
    paused = sum(source.is_paused for source in saved_sources.load(gateway.workspace).values())
    return f"{counted(paused, 'source')} paused" if paused else None


def stalled_data(context: QueryContext) -> Sentence | None:
    """Says where a source that cannot be read makes the data end. A client may be told this."""
    gateway = context.gateway
    stalled = gateway.query("""
        select client_id, min(now_local) as ends_at from mart_client_now where is_held_back
        group by client_id order by ends_at, client_id""").fetchall()
    if not stalled or gateway.build.is_as_of:
        return None
    clients = gateway.query("select count(distinct client_id) from mart_client_now").fetchall()
    whose = ""
    if len(stalled) < clients[0][0]:
        names = [segments.name_of(context, "client_id", client) for client, _ in stalled]
        whose = f" of {some(names, MOST_CLIENTS_NAMED)}"
    return [
        Strong(f"The {vocabulary.of(context).data}{whose} ends on {words.moment(stalled[0][1])}"),
        ", because one of its sources has not been read since. Open orders stand as they did then.",
    ]


def failing_sources(gateway: Gateway) -> str | None:
    failing = sum(result.check == refreshing.CHECK for result in gateway.check_results)
    return f"{counted(failing, 'source')} failed" if failing else None


def unfinished_refresh(workspace: Workspace) -> str | None:
    """Why the last refresh did not finish, if it did not."""
    runs = refresh_history.runs(workspace)
    return runs[0].message if runs and runs[0].result in ("failed", "interrupted") else None
