"""Saves a source with its first pull, and removes one."""

from dataclasses import replace
from pathlib import Path

from etl import add
from etl.connectors.address import Address, place
from etl.intake import mapping
from etl.intake.opening import open_for
from etl.questions import Answers
from etl.store import merged_files, removal, saved_sources
from etl.store.log import Log
from etl.store.saved_sources import Source, SyncState
from etl.sync import load
from workspace import passwords, settings
from workspace.errors import Refused
from workspace.home import Workspace


def address_for(workspace: Workspace, name: str, url: str, password: str | None) -> Address:
    """Makes a source's address from its URL and password.

    Without a new password, a source that is changed keeps its own for the same login.
    """
    address, saved = Address.of(url, password, workspace), saved_sources.load(workspace).get(name)
    if address.password is None and saved and address.is_of_same_login(saved.url):
        return replace(address, password=passwords.get(workspace, saved.password_key))
    return address


def gives_other_rows(log: Log, source: Source, path: Path) -> bool:
    """Whether stored pulls of this name came from another query, or were read otherwise."""
    saved, pulls = saved_sources.load(log.workspace).get(source.name), log.pulls(source.name)
    if not pulls:
        return False
    if saved is None or (place(saved.url), saved.query) != (place(source.url), source.query):
        return True
    with open_for(log, path, Answers(source.reading)) as cells:
        now = mapping.decide(log, cells, source.reading, settings.load(log.workspace)).import_config
    before = pulls[-1].reading
    is_set_alike = source.reading.constants == saved.reading.constants
    return not (is_set_alike and (now.dataset, now.layout) == (before.dataset, before.layout))


def save(
    log: Log, source: Source, password: str | None, path: Path, options: add.Options
) -> add.Added:
    """Stores a source's first pull, and saves the source.

    `path` has the rows that were fetched for it. If they are refused, nothing is saved.
    """
    with log.workspace.data_lock:
        added, sync_state = load.store(log, source, path, SyncState(), options)
        if options.dry_run:
            return added
        header = added.record.header
        import_config = added.import_config.pinned(header)
        import_config.answers = import_config.answers | source.reading.answers
        import_config.constants = source.reading.constants
        since_column = source.since_column and _as_spelled(source.since_column, header)
        source = source.model_copy(update={"reading": import_config, "since_column": since_column})
        passwords.keep(log.workspace, source.password_key, password)
        before = saved_sources.load(log.workspace)
        with log.workspace.state.transaction():
            saved_sources.replace(log.workspace, source.after_a_pull())
            saved_sources.set_sync_state(log.workspace, source.name, sync_state)
        if source.name in before and before[source.name].password_key != source.password_key:
            passwords.keep(log.workspace, before[source.name].password_key, None)
    return added


def _as_spelled(name: str, header: list[str]) -> str:
    return next((each for each in header if each.lower() == name.lower()), name)


def pause(workspace: Workspace, name: str, is_paused: bool) -> None:
    """Pauses or resumes a source.

    A paused source is not pulled, and holds no client's data back.
    """
    with workspace.data_lock:
        saved_sources.replace(
            workspace, _saved(workspace, name).model_copy(update={"is_paused": is_paused})
        )


def answer(workspace: Workspace, name: str, answers: dict[str, str]) -> None:
    """Saves answers for later pulls. The next one asks for everything, and acts on them."""
    with workspace.data_lock, workspace.state.transaction():
        source, sync_state = _saved(workspace, name), saved_sources.sync_states(workspace)[name]
        for asked, choice in answers.items():
            source.reading.answer(asked, choice)
        # This refuses a question or a choice that does not exist.
        Answers(source.reading)
        for question in sync_state.questions:
            if answers.get(question.name) not in (None, *question.choices):
                raise Refused(f"The answer to {question.name} is {' or '.join(question.choices)}.")
        saved_sources.replace(workspace, source)
        sync_state.answered += [each for each in sync_state.questions if each.name in answers]
        sync_state.questions = [each for each in sync_state.questions if each.name not in answers]
        sync_state.whole_at = None
        saved_sources.set_sync_state(workspace, name, sync_state)


def _saved(workspace: Workspace, name: str) -> Source:
    if source := saved_sources.load(workspace).get(name):
        return source
    raise _no_such_source(name)


def _no_such_source(name: str) -> Refused:
    return Refused(f"There is no source {name}. `orderlens source list` lists them.")


def remove(log: Log, name: str, with_pulls: bool) -> None:
    """Removes a source and its password, and its pulls if asked.

    The pulls that a removed source left can be removed by its name too.
    """
    with log.workspace.data_lock:
        sources = saved_sources.load(log.workspace)
        if name not in sources and not log.pulls(name):
            raise _no_such_source(name)
        if source := sources.get(name):
            saved_sources.remove(log.workspace, name)
            passwords.keep(log.workspace, source.password_key, None)
        if with_pulls:
            removal.remove_pulls(log, name)
            merged_files.delete_unused(log)
