"""Tries a new source's next pull, to say at once whether its since column works."""

from etl.connectors import asking
from etl.connectors.address import Address
from etl.readers import pulled_file
from etl.store import saved_sources
from etl.store.log import Log
from etl.sync import since
from workspace.errors import Refused
from workspace.work_folders import WorkFolder


def note(log: Log, name: str, address: Address) -> str | None:
    """Asks a saved source for its changes, stores nothing, and says what went wrong."""
    source, standing = saved_sources.load(log.home)[name], saved_sources.standings(log.home)[name]
    if changes := since.changes_to_ask(log, source, standing):
        with WorkFolder() as folder:
            path = pulled_file.place(folder, name)
            try:
                fetched = asking.fetch(log.home, address, source.query, path, changes)
            except Refused as refusal:
                return f"Asking it only for changes failed. {refusal}"
        standing.narrowing_failure = fetched.narrowing_failure
    return since.whole_note(source, standing)
