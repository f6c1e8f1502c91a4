"""The files that wait in the inbox: why they wait, and opening or dismissing them."""

import streamlit as st

from etl.inbox import listing
from etl.inbox import state as inbox_state
from etl.inbox.state import InboxFile
from ui.core.markdown import safe
from ui.core.view import View
from ui.uploads import wording
from ui.uploads.upload import Upload
from workspace import settings
from workspace.accounts import Role
from workspace.plurals import counted

MOST_WAITING_SHOWN = 20


def show(view: View, has_other_files: bool) -> list[Upload]:
    """Lists the waiting files, and returns those that the user has opened."""
    opened: dict[str, Upload] = st.session_state.setdefault("uploads_from_inbox", {})
    waiting = sorted(
        inbox_state.waiting(view.user.workspace), key=lambda file: not _has_question(file)
    )
    for name in opened.keys() - {file.file for file in waiting}:
        del opened[name]
    steps_back = bool(opened) or has_other_files
    if steps_back:
        # The others step back, so that the form comes right below.
        waiting = [file for file in waiting if file.file in opened]
    if waiting:
        st.subheader("Waiting in the inbox", anchor=False)
    for file in waiting[:MOST_WAITING_SHOWN]:
        _waiting_file(view, file, opened)
    if more := len(waiting[MOST_WAITING_SHOWN:]):
        st.caption(f"And {counted(more, 'more file')}.")
    if not steps_back:
        _several_at_once(view, waiting)
    return list(opened.values())


def _has_question(file: InboxFile) -> bool:
    return bool(file.problem and file.problem.question)


def _waiting_file(view: View, file: InboxFile, opened: dict[str, Upload]) -> None:
    def open_or_close() -> None:
        folder = settings.load(view.user.workspace).inbox(view.user.workspace)
        path = listing.files_in(folder).get(file.file) if folder and folder.is_dir() else None
        if opened.pop(file.file, None) is None and path:
            opened[file.file] = Upload(f"inbox_{file.file}_{file.sha256}", path)

    why = wording.of(file.problem) if file.problem else ""
    label = "Answer" if _has_question(file) else "Open"
    if file.file in opened:
        label = "Close"
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{safe(file.file)}**  \n{safe(why)}", width="stretch")
        if file.can_be_opened:
            st.button(label, key=f"waiting_{file.file}", on_click=open_or_close)
        if file.can_be_dismissed:
            _dismiss_button(view, "Dismiss", [file])


def _dismiss_button(view: View, label: str, files: list[InboxFile]) -> None:
    # With this key, a click dismisses no file that has come or changed since the page was drawn.
    key = f"dismiss_{hash(tuple(file.version for file in files))}"
    hint = "A dismissed file stays in the folder, and is not imported or named until it changes."
    if st.button(label, key, hint):
        view.user.require(Role.MANAGER)
        inbox_state.dismiss(view.user.workspace, files)
        st.rerun()


def _several_at_once(view: View, waiting: list[InboxFile]) -> None:
    dismissible = [file for file in waiting if file.can_be_dismissed]
    dismissed = {file.file: file for file in inbox_state.dismissed(view.user.workspace)}
    if len(dismissible) > 1:
        _dismiss_button(view, f"Dismiss all {len(dismissible):,} files", dismissible)
    if not dismissed:
        return
    with st.expander(f"{counted(len(dismissed), 'dismissed file')} in the inbox"):
        chosen = st.multiselect("Files to bring back", dismissed, placeholder="Choose files")
        if st.button("Bring back", disabled=not chosen):
            view.user.require(Role.MANAGER)
            inbox_state.bring_back(view.user.workspace, [dismissed[name] for name in chosen])
            st.rerun()
