"""What is waiting to be sent, what was sent and what failed, and what the alerts have told."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field, TypeAdapter

from warehouse.builds import CheckResult
from warehouse.gateway import Gateway
from workspace import durable, settings
from workspace.errors import Refused
from workspace.home import Home

FILE_NAME, CHECK = "outbox.json", "digests"
KEPT = 200


class Delivery(BaseModel):
    """One digest, for one time that it was due, by one channel."""

    mark: str = Field(default_factory=lambda: uuid.uuid4().hex)
    digest: str
    channel: str
    due_at: datetime
    by: str
    result: Literal["waiting", "sending", "sent", "failed", "skipped"] = "waiting"
    attempts: int = 0
    next_attempt_at: datetime | None = None
    # The addresses that have it, and do not get it again when others are tried.
    reached: list[str] = []
    message: str = ""

    @property
    def has_failed(self) -> bool:
        """Also while it waits to be tried again."""
        return self.result == "failed" or (self.result == "waiting" and self.attempts > 0)

    def is_ready(self, now: datetime) -> bool:
        return self.result == "waiting" and (self.next_attempt_at or now) <= now


class Outbox(BaseModel):
    # Oldest first.
    deliveries: list[Delivery] = []
    # For each alert and channel: what it has sent, and since when each has no longer held.
    told: dict[str, dict[str, datetime | None]] = {}


_FILE = TypeAdapter(Outbox)


def load(home: Home) -> Outbox:
    return durable.read_or(home.root / FILE_NAME, _FILE, Outbox())


@contextmanager
def editing(home: Home) -> Iterator[Outbox]:
    with home.admin_lock:
        outbox = load(home)
        yield outbox
        outbox.deliveries = [
            each
            for age, each in enumerate(reversed(outbox.deliveries))
            if age < KEPT or each.result == "waiting"
        ][::-1]
        durable.write_text(home.root / FILE_NAME, outbox.model_dump_json())


def record(home: Home, delivery: Delivery) -> None:
    with editing(home) as outbox:
        marks = [each.mark for each in outbox.deliveries]
        if delivery.mark in marks:
            outbox.deliveries[marks.index(delivery.mark)] = delivery
        else:
            outbox.deliveries.append(delivery)


def with_failures(gateway: Gateway) -> list[CheckResult]:
    """The build's warnings, and one for each digest and channel whose last attempt failed."""
    if gateway.clients:
        return []
    latest = {
        (each.digest, each.channel): each
        for each in load(gateway.home).deliveries
        if each.has_failed or each.result == "sent"
    }
    failed = [each for each in latest.values() if each.has_failed]
    with suppress(Refused):
        digests = settings.load(gateway.home).digest if failed else []
        in_use = {(each.name, channel) for each in digests for channel in each.channels}
        failed = [each for each in failed if (each.digest, each.channel) in in_use]
    messages = [f"The digest {each.digest} failed. {each.message}" for each in failed]
    warnings = [CheckResult(check=CHECK, severity="warning", rows=1, message=m) for m in messages]
    return [*warnings, *gateway.check_results]
