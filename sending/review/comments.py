"""The comments that managers write on reviews. Each client, supplier and period has its own."""

import json
from typing import NamedTuple

from pydantic import BaseModel

from workspace.home import Workspace
from workspace.state.tables import Table


class Subject(NamedTuple):
    is_sample: bool
    supplier: str | None
    client: str | None
    period: str


class Comment(BaseModel):
    text: str


COMMENTS = Table("review_comments", Comment)


def saved(workspace: Workspace, subject: Subject) -> str:
    comment = COMMENTS.load(workspace).get(json.dumps(subject))
    return comment.text if comment else ""


def save(workspace: Workspace, subject: Subject, text: str) -> None:
    if text.strip():
        COMMENTS.put(workspace, json.dumps(subject), Comment(text=text.strip()))
    else:
        COMMENTS.delete(workspace, json.dumps(subject))
