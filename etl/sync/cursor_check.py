"""Tries a new source's next pull, to say at once whether its since column works."""

from etl.connectors import database_client
from etl.connectors.address import Address
from etl.readers import pulled_file
from etl.store import saved_sources
from etl.store.log import Log
from etl.sync import cursors
from workspace.errors import Refused
from workspace.work_folders import WorkFolder


def warning(log: Log, name: str, address: Address) -> str | None:
    """Asks a saved source for its changes, stores nothing, and says what went wrong."""
    source, sync_state = (
        saved_sources.load(log.workspace)[name],
        saved_sources.sync_states(log.workspace)[name],
    )
    if changes := cursors.changes_to_ask(log, source, sync_state):
        with WorkFolder() as folder:
            path = pulled_file.place(folder, name)
            try:
                fetched = database_client.fetch(log.workspace, address, source.query, path, changes)
            except Refused as refusal:
                return f"Asking it only for changes failed. {refusal}"
        sync_state.narrowing_failure = fetched.narrowing_failure
    return cursors.whole_warning(source, sync_state)
