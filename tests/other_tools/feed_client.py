"""Reads a feed as another program does."""

import csv
import io
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.request import Request, urlopen


class Answer(NamedTuple):
    status: int
    text: str
    headers: object

    @property
    def rows(self):
        assert self.status == 200, self.text
        return list(csv.DictReader(io.StringIO(self.text)))


def get(url, token=None, **headers):
    if token:
        headers["Authorization"] = f"Bearer {token}"
    try:
        response = urlopen(Request(url, headers=headers))
    except HTTPError as error:
        response = error
    with response:
        return Answer(response.status, response.read().decode(), response.headers)
