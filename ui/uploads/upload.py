"""One file in the upload form: what the user has said about it, and its preview."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from etl import add
from etl.preview import Preview
from etl.readers import name_of, pulled_file
from etl.store.records import ImportConfig
from workspace.work_folders import WorkFolder


class Control(NamedTuple):
    """A part of the form that stands in the open if the file needs it, else under More options."""

    is_needed: bool
    draw: Callable[[], None]


@dataclass
class Upload:
    key: str
    path: Path
    # Holds the copy of a file that was dropped in, and is deleted when the upload is let go of.
    folder: WorkFolder | None = None
    asked: ImportConfig = field(default_factory=ImportConfig)
    skips_bad_rows: bool = False
    replaces_pulls: bool = False
    is_imported: bool = False
    preview: Preview = field(default_factory=Preview)
    previewed_for: str = ""
    shows_columns: bool = False
    # The columns as they are drawn. They keep their places while the user changes their meanings.
    column_order: list[str] = field(default_factory=list)
    # The names of the controls that the file has needed so far.
    needed: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, file: UploadedFile) -> "Upload":
        folder = WorkFolder()
        path = Path(
            folder.path,
            re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", file.name)[-80:].strip(". ") or "file",
        )
        path.write_bytes(file.getbuffer())
        return cls(file.file_id, path, folder)

    @property
    def name(self) -> str:
        return name_of(self.path).removesuffix(pulled_file.SUFFIX)

    def as_previewed(self) -> ImportConfig:
        """Returns the import config that reads the file just as its preview did.

        That holds even if a file that is added before it would change a suggestion.
        """
        shown = self.preview.import_config.pinned(self.preview.header)
        given = {"answers": self.asked.answers, "constants": self.asked.constants}
        return shown.model_copy(update=given)

    @property
    def sort_key(self) -> add.SortKey:
        assert self.preview.added
        return add.SortKey.of(
            self.preview.import_config.dataset, self.preview.added.watermark, self.name
        )

    @property
    def is_ready(self) -> bool:
        return bool(self.preview.added and (self.skips_bad_rows or not self.preview.added.skipped))

    def start_again(self, **changes: object) -> None:
        """Forgets what was said about the columns, after a change that gives other ones."""
        how_it_opens = self.asked.model_dump(include={"sheet", "encoding", "has_header"})
        self.asked = ImportConfig.model_validate(how_it_opens | changes)
        self.column_order, self.shows_columns = [], True

    def has_needed(self, control: str, is_needed_now: bool) -> bool:
        """Whether the file needs a control or did so before, so that using it does not hide it."""
        if is_needed_now:
            self.needed.add(control)
        return control in self.needed

    def widget(self, name: str, value: object, on_change: Callable[[Any], None]) -> dict[str, Any]:
        """Returns the arguments for a widget that shows `value`, and hands over a new one."""
        key = f"{name}_{self.key}"
        st.session_state[key] = value
        return {"key": key, "on_change": lambda: on_change(st.session_state[key])}
