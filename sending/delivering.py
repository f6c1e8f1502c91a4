"""Writes a digest for its account, sends it by one channel, and notes how that went."""

import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from pathlib import Path

from analysis import alerts, digest_content
from analysis.alerts import News
from analysis.digest_content import DigestContent
from analysis.review import NoOrders
from etl import failures
from sending import due, mail, outbox, pauses, review, webhooks
from sending.outbox import AlertState, Delivery
from warehouse.gateway import Gateway
from workspace import accounts, passwords, settings
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.sending_settings import Digest
from workspace.work_folders import WorkFolder

RETRY_AFTER = [timedelta(minutes=minutes) for minutes in (1, 10, 60)]
NOTHING_NEW = "There is nothing new, so nothing is sent."
STOPPED = "Orderlens was stopped while it sent this. It may have arrived, so it is not sent again."


def preview(workspace: Workspace, digest: Digest) -> DigestContent | None:
    """Writes a digest without sending it. An alert that has nothing new gives None."""
    with Gateway.open(workspace, accounts.get(workspace, digest.user)) as gateway:
        return _news(gateway, digest, digest.channels[0], datetime.now(UTC)).content


def send_now(workspace: Workspace, digest: Digest, by: str) -> list[Delivery]:
    """Sends a digest by each of its channels.

    Whoever asks for it sees a failure at once, so it is not tried again.
    """
    pauses.account_for(workspace, digest)
    now = datetime.now(UTC)
    made = [Delivery(digest=digest.name, channel=c, due_at=now, by=by) for c in digest.channels]
    for delivery in made:
        _attempt(workspace, delivery, now)
        outbox.record(workspace, delivery, replaces_waiting=delivery.result == "sent")
    return made


def send_ready(workspace: Workspace, now: datetime) -> None:
    with workspace.sending_lock:
        for delivery in outbox.deliveries(workspace):
            if delivery.result == "sending":
                delivery.result, delivery.message = "failed", STOPPED
                outbox.record(workspace, delivery)
        while delivery_taken := _take_next(workspace, now):
            _attempt(workspace, delivery_taken, now)
            _plan_retry(workspace, delivery_taken, now)
            outbox.record(workspace, delivery_taken)


def _take_next(workspace: Workspace, now: datetime) -> Delivery | None:
    with workspace.state.transaction():
        delivery = next((each for each in outbox.deliveries(workspace) if each.is_ready(now)), None)
        if delivery:
            delivery.result = "sending"
            outbox.record(workspace, delivery)
    return delivery


def _plan_retry(workspace: Workspace, delivery: Delivery, now: datetime) -> None:
    is_overtaken = any(
        (each.digest, each.channel) == (delivery.digest, delivery.channel)
        and each.due_at > delivery.due_at
        and each.result != "failed"
        for each in outbox.deliveries(workspace)
    )
    can_be_tried = delivery.attempts <= len(RETRY_AFTER) and not (is_overtaken or delivery.is_told)
    if delivery.result == "failed" and can_be_tried:
        delivery.result = "waiting"
        delivery.next_attempt_at = now + RETRY_AFTER[delivery.attempts - 1]


def _attempt(workspace: Workspace, delivery: Delivery, now: datetime) -> None:
    delivery.attempts += 1
    try:
        # As it is now, and not as it was when it fell due.
        digest = {each.name: each for each in settings.load(workspace).digest}.get(delivery.digest)
        if digest is None or digest.paused or delivery.channel not in digest.channels:
            delivery.result, delivery.message = "skipped", "It was paused or changed meanwhile."
            return
        with Gateway.open(workspace, pauses.account_for(workspace, digest)) as gateway:
            _deliver(gateway, digest, delivery, now)
    except pauses.Paused as pause:
        delivery.result, delivery.message = "skipped", str(pause)
    # One digest's fault, of whatever kind, must stop no other.
    except Exception as error:
        delivery.result, delivery.message = "failed", failures.in_words(error)


def _deliver(gateway: Gateway, digest: Digest, delivery: Delivery, now: datetime) -> None:
    workspace = gateway.workspace
    if gateway.build.is_sample and delivery.by == due.BY:
        delivery.result, delivery.message = "skipped", "Sample data is not sent by itself."
        return
    content, news_ids = _news(gateway, digest, delivery.channel, now)
    try:
        if content is None:
            delivery.result, delivery.message = "skipped", NOTHING_NEW
        else:
            delivery.result, delivery.message = "sent", _send(gateway, digest, delivery, content)
    finally:
        # One dead address must not have the others get the same alert again and again.
        has_gone = delivery.result in ("sent", "skipped") or bool(delivery.reached)
        if digest.only_new and has_gone and not gateway.build.is_sample:
            key, delivery.is_told = _alert_key(digest, delivery.channel), True
            with outbox.ALERT_STATES.editing(workspace) as states:
                states[key] = states.get(key, AlertState()).after(news_ids, now)


def _send(gateway: Gateway, digest: Digest, delivery: Delivery, content: DigestContent) -> str:
    workspace, config = gateway.workspace, settings.load(gateway.workspace)
    if delivery.channel != "mail":
        webhooks.post(delivery.channel, passwords.get(workspace, digest.webhook_key), content)
        return f"Sent to {delivery.channel.capitalize()}."
    if config.mail is None:
        raise Refused("No mail server is set.")
    message = mail.message(content, config.mail, config.sender_name, digest.to, delivery.mark)
    if digest.attach_review:
        _attach_review(gateway, message)
    to = [each for each in dict.fromkeys(digest.to) if each not in delivery.reached]
    refused = mail.send(workspace, config.mail, message, to) if to else {}
    delivery.reached += [each for each in to if each not in refused]
    sent = f"Sent to {', '.join(delivery.reached)}." if delivery.reached else ""
    if refused:
        reasons = [f"The mail server refused {each}: {why}" for each, why in refused.items()]
        raise Refused(" ".join([*reasons, sent]).strip())
    return sent


def _attach_review(gateway: Gateway, message: EmailMessage) -> None:
    with suppress(NoOrders), WorkFolder() as folder:
        made = review.for_client(gateway, None, None)
        review.write(made, folder / "review.pdf")
        content = (folder / "review.pdf").read_bytes()
        message.add_attachment(
            content, "application", "pdf", filename=review.file_name(made, ".pdf")
        )


def _alert_key(digest: Digest, channel: str) -> str:
    return f"{digest.name} for {digest.user} by {channel}"


def _news(gateway: Gateway, digest: Digest, channel: str, now: datetime) -> News:
    """Writes the digest. One that is no alert is whole, and has nothing to remember."""
    config = settings.load(gateway.workspace)
    whole = digest_content.of(gateway, digest.name, config.public_url, config.sender_name)
    if not digest.only_new:
        return News(whole, [])
    alert_state = outbox.ALERT_STATES.load(gateway.workspace).get(
        _alert_key(digest, channel), AlertState()
    )
    return alerts.of(gateway, whole, alert_state.known(now), config.public_url)


if __name__ == "__main__":
    send_ready(Workspace.open(Path(sys.argv[1])), datetime.now(UTC))
