"""What the app needs before its first visitor: something to show, and a way in."""

from etl import sample
from etl.build.cleanup import clean_up
from etl.build.refresh import refresh
from etl.progress import Progress, unseen
from etl.store.log import Log
from warehouse import builds
from workspace import sign_in
from workspace.home import Workspace

EVERY_INTERFACE = ("0.0.0.0", "::")


def prepare(workspace: Workspace, progress: Progress = unseen) -> None:
    clean_up(workspace)
    is_empty = not Log.shown(workspace).imports() and not Log.own(workspace).history()
    if is_empty:
        sample.load(workspace, progress=progress)
    if is_empty or builds.current(workspace) is None:
        refresh(workspace, by="start-up", progress=progress)


def url(workspace: Workspace, host: str, port: int) -> str:
    """Returns the app's URL, with the one-time code for the first admin if there is none."""
    code = sign_in.setup_code(workspace)
    name = "127.0.0.1" if host in EVERY_INTERFACE else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/{f'?setup={code}' if code else ''}"
