"""What is waiting to be sent, what was sent and what failed, and each alert's state."""

import uuid
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel, Field

from etl.inbox import state as inbox_state
from sending import pauses
from warehouse.builds import CheckResult
from warehouse.gateway import Gateway
from workspace import settings
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.state.tables import Table

CHECK = "digests"
KEPT = 200
# A finding that comes and goes within a day is not news each time.
FORGOTTEN_AFTER = timedelta(hours=20)


class Delivery(BaseModel):
    """One digest, for one time that it was due, by one channel.

    It goes from `waiting` through `sending` to `sent`, `failed`, or `skipped` if there was nothing
    to send. After a failure that is to be tried again, it is `waiting` once more.
    """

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
    # Whether its alert now counts its findings as sent, which leaves nothing to try again.
    is_told: bool = False
    message: str = ""

    @property
    def has_failed(self) -> bool:
        """Whether the last attempt failed, also while it waits to be tried again."""
        return self.result == "failed" or (self.result == "waiting" and self.attempts > 0)

    def is_ready(self, now: datetime) -> bool:
        return self.result == "waiting" and (self.next_attempt_at or now) <= now


class AlertState(BaseModel):
    """The ids that an alert has sent by one channel."""

    holding: list[str] = []
    # Since when each has no longer held.
    gone: dict[str, datetime] = {}

    def known(self, now: datetime) -> set[str]:
        recent = (news for news, since in self.gone.items() if now - since < FORGOTTEN_AFTER)
        return {*self.holding, *recent}

    def after(self, holding: list[str], now: datetime) -> "AlertState":
        gone = {news: self.gone.get(news, now) for news in self.known(now) - set(holding)}
        return AlertState(holding=holding, gone=gone)


_DELIVERIES = Table("outbox", Delivery, can_be_lost=True)
ALERT_STATES = Table("alert_states", AlertState, can_be_lost=True)


def deliveries(workspace: Workspace) -> list[Delivery]:
    """Returns all deliveries, oldest first."""
    return list(_DELIVERIES.load(workspace).values())


def record(workspace: Workspace, delivery: Delivery, replaces_waiting: bool = False) -> None:
    """Adds or updates a delivery. It can replace those that wait to say the same."""
    with workspace.state.transaction():
        stored = _DELIVERIES.load(workspace)
        replaced = (delivery.digest, delivery.channel, "waiting")
        for each in stored.values():
            if replaces_waiting and (each.digest, each.channel, each.result) == replaced:
                each.result = "failed" if each.attempts else "skipped"
        stored[delivery.mark] = delivery
        _DELIVERIES.save(
            workspace, {each.mark: each for each in _worth_keeping([*stored.values()])}
        )


def _worth_keeping(deliveries: list[Delivery]) -> list[Delivery]:
    """Picks the deliveries that stay in the outbox.

    An alert that is silent every few minutes must not push the failures out.
    """
    last_skipped = {(d.digest, d.channel): d.mark for d in deliveries if d.result == "skipped"}
    telling = [d for d in deliveries if d.result != "skipped" or d.mark in last_skipped.values()]
    return [each for each in telling[:-KEPT] if each.result == "waiting"] + telling[-KEPT:]


def with_failures(gateway: Gateway) -> list[CheckResult]:
    """Returns the build's warnings, and one for each digest that failed or paused itself."""
    if gateway.clients:
        return []
    messages = [*pauses.notices(gateway.workspace), *_failures(gateway.workspace)]
    warnings = [CheckResult(check=CHECK, severity="warning", rows=1, message=m) for m in messages]
    # A file may have been dismissed since the build.
    others = [each for each in gateway.check_results if each.check != inbox_state.CHECK]
    return [*warnings, *others, *inbox_state.check_results(gateway.workspace)]


def _failures(workspace: Workspace) -> list[str]:
    latest = {
        (each.digest, each.channel): each
        for each in deliveries(workspace)
        if each.has_failed or each.result == "sent"
    }
    failed = [each for each in latest.values() if each.has_failed]
    with suppress(Refused):
        digests = settings.load(workspace).digest if failed else []
        in_use = {(each.name, channel) for each in digests for channel in each.channels}
        failed = [each for each in failed if (each.digest, each.channel) in in_use]
    return [f"The digest {each.digest} failed. {each.message}" for each in failed]
