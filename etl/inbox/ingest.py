"""The inbox folder: files that a refresh adds by their remembered mappings."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from etl import add, readers
from etl.inbox import listing
from etl.inbox import state as inbox_state
from etl.inbox.state import InboxFile
from etl.intake.opening import open_for
from etl.problems import Problem, problem_of
from etl.progress import Progress
from etl.questions import Answers
from etl.readers.cells import Cells
from etl.reconcile.clients import HeldBack
from etl.store import layouts
from etl.store.log import Log
from etl.store.records import Import, ImportConfig, digest
from etl.store.watermarks import NO_WATERMARK
from warehouse.catalogue.datasets import DATASETS
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.settings import Settings

# A file that changed this recently is watched for as long again, to see whether it still grows.
SETTLE_SECONDS = 2.0
STILL_WRITTEN = "It is still being written, and will be tried again at the next refresh."
MOST_STOPS = 2
KEPT_STOPPING = (
    f"{MOST_STOPS} refreshes ended while they read it, so it is not tried again until it changes. "
    "Add it by hand, or export it in parts."
)
# Subfolders often hold old exports, or each client's files under the same order numbers.
IN_SUBFOLDER = (
    "It is in a subfolder, and only files that lie directly in the inbox are taken by themselves. "
    "Move it there, or add it by hand."
)
CLOSED_FOLDER = "This subfolder is a link or cannot be read, so its files are not looked at."
DISMISSED = "It was dismissed, and has not been tried since."


def add_files(workspace: Workspace, config: Settings, progress: Progress) -> None:
    """Adds the files not yet taken. One that is refused or has a question stops no other."""
    folder = config.inbox(workspace)
    if folder is None:
        inbox_state.save(workspace, [])
        return
    try:
        listed = listing.files_in(folder)
    except OSError as error:
        problem = Problem(f"The folder cannot be read: {error.strerror}.")
        unreadable = InboxFile(file=folder.name, problem=problem, can_be_opened=False)
        # What is known of its files is kept for when it is back.
        known = [each for each in inbox_state.load(workspace) if each.sha256 and not each.problem]
        inbox_state.save(workspace, [*known, unreadable])
        return
    _Pass(Log.own(workspace), config, listed).run(progress)


class _Pass:
    """One refresh's pass through the folder."""

    def __init__(self, log: Log, config: Settings, paths: dict[str, Path]) -> None:
        self._log, self._config, self._paths = log, config, paths
        self._earlier = {each.file: each for each in inbox_state.load(log.workspace)}
        self._dismissed = inbox_state.dismissed_versions(log.workspace)
        self._files: list[InboxFile] = []
        self._contested: dict[str, str] = {}
        for name, path in paths.items():
            with suppress(FileNotFoundError):
                status = path.stat()
                self._files.append(
                    InboxFile(file=name, size=status.st_size, saved_at=status.st_mtime)
                )

    def run(self, progress: Progress) -> None:
        if any(abs(time.time() - each.saved_at) < SETTLE_SECONDS for each in self._files):
            time.sleep(SETTLE_SECONDS)
        history, new = self._log.history(), []
        for file in self._files:
            with self._recording_problems(file):
                self._recognise(file)
                if not _is_taken(file, history):
                    self._check_readable(file)
                    new.append(file)
        if len(new) > 1:
            progress("Putting the inbox's files in order", 0)
            new.sort(key=self._sort_key)
        for file in new:
            if file.version in self._dismissed:
                # It still holds other files back, or another client would get its orders' history.
                file.problem = self._last(file).problem or Problem(DISMISSED)
            # The folder may hold one export twice.
            elif not _is_taken(file, self._log.history()):
                progress(f"Adding {file.file}", 0)
                with self._recording_problems(file), self._opened(file) as (cells, answers):
                    add.add_cells(self._log, cells, answers, self._options())
                    file.news_after = 0
            if file.problem and file.can_be_opened:
                self._record_contested_orders(file)
        inbox_state.save(self._log.workspace, self._files)

    def _last(self, file: InboxFile) -> InboxFile:
        return self._earlier.get(file.file, InboxFile(file=file.file))

    def _recognise(self, file: InboxFile) -> None:
        if self._paths[file.file].is_dir():
            file.can_be_opened = False
            raise Refused(CLOSED_FOLDER)
        last = self._last(file)
        file.sha256, file.news_after = last.sha256, last.news_after
        self._check_unchanged(file)
        if (file.size, file.saved_at) == (last.size, last.saved_at):
            file.stops = last.stops
            # A subfolder may hold years of exports, which must not be read at every refresh.
            if last.sha256 and (file.is_in_subfolder or not last.problem):
                return
        file.sha256 = digest(self._paths[file.file])
        if last.sha256 not in ("", file.sha256):
            file.news_after = self._log.next_id() - 1

    def _check_readable(self, file: InboxFile) -> None:
        if file.stops >= MOST_STOPS:
            raise Refused(KEPT_STOPPING)
        if not file.file.lower().endswith(readers.SUFFIXES):
            file.can_be_opened = False
            raise Refused(f"Only these kinds of file are read: {' '.join(readers.SUFFIXES)}.")
        if file.is_in_subfolder:
            raise Refused(IN_SUBFOLDER)

    def _check_unchanged(self, file: InboxFile) -> None:
        status = self._paths[file.file].stat()
        if (status.st_size, status.st_mtime) != (file.size, file.saved_at):
            raise Refused(STILL_WRITTEN)

    def _sort_key(self, file: InboxFile) -> add.SortKey:
        dataset, watermark = None, NO_WATERMARK
        # Whatever is wrong with it comes up again when it is added.
        with suppress(Exception), self._opened(file) as (cells, answers):
            dataset, watermark = add.measure(self._log, cells, answers, self._options())
        return add.SortKey.of(dataset, watermark, file.file, file.saved_at)

    def _record_contested_orders(self, file: InboxFile) -> None:
        """Records the order numbers that a waiting file may give to another client.

        Its history or lines must not go to another client's orders while it waits.
        """
        with suppress(Exception), self._opened(file) as (cells, _):
            self._contested |= dict.fromkeys(add.contested_orders(self._log, cells), file.file)

    def _options(self) -> add.Options:
        return add.Options(added_by="inbox", is_unattended=True, contested=self._contested)

    @contextmanager
    def _opened(self, file: InboxFile) -> Iterator[tuple[Cells, Answers]]:
        # Counted first and taken back after, so it stays counted only if the process is ended.
        file.stops += 1
        inbox_state.save(self._log.workspace, self._files)
        try:
            answers = Answers(ImportConfig())
            with open_for(self._log, self._paths[file.file], answers) as cells:
                self._check_unchanged(file)
                fits = layouts.fitting(self._log.history(), cells.header)
                if fits and _is_undated(fits[-1]):
                    saved = datetime.fromtimestamp(file.saved_at, ZoneInfo(self._config.zone))
                    field = str(DATASETS[fits[-1].dataset].dated_by)
                    answers.asked.constants[field] = saved.date().isoformat()
                yield cells, answers
        finally:
            file.stops -= 1

    @contextmanager
    def _recording_problems(self, file: InboxFile) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            file.problem = problem_of(error)
            if isinstance(error, HeldBack):
                file.can_be_opened = False


def _is_taken(file: InboxFile, history: list[Import]) -> bool:
    """Whether the file has been imported already.

    Two undated counts can be equal and yet be two days' stock; their names tell them apart.
    """
    name = file.file.rpartition("/")[2]
    return any(
        record.sha256 == file.sha256
        and record.import_id > file.news_after
        and not (record.added_by == "inbox" and _is_undated(record) and record.file != name)
        for record in history
    )


def _is_undated(record: Import) -> bool:
    dataset = DATASETS[record.dataset]
    return dataset.is_often_undated and dataset.dated_by in record.reading.constants
