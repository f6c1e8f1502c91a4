"""Writes a digest for its account, sends it by one channel, and notes how that went."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from pathlib import Path

from analysis import letter as letters
from analysis.letter import Letter
from analysis.review import NoOrders
from etl import failures
from sending import mail, outbox, review, webhooks
from sending.outbox import Delivery
from warehouse.gateway import Gateway
from warehouse.selection import Selection
from workspace import accounts, passwords, settings
from workspace.errors import Refused
from workspace.home import Home
from workspace.sending_settings import Digest
from workspace.work_folders import WorkFolder

RETRY_AFTER = [timedelta(minutes=minutes) for minutes in (1, 10, 60)]
# A finding that comes and goes within a day is not news each time.
FORGOTTEN_AFTER = timedelta(hours=20)
NOTHING_NEW = "There is nothing new, so nothing is sent."
STOPPED = "Orderlens was stopped while it sent this. It may have arrived, so it is not sent again."


def preview(home: Home, digest: Digest) -> Letter | None:
    """None for an alert that has nothing new."""
    with _gateway(home, digest) as gateway:
        whole = letters.of(gateway, digest.name, settings.load(home).public_url)
    return _news(home, digest, digest.channels[0], whole)


def send_now(home: Home, digest: Digest, by: str) -> list[Delivery]:
    """Whoever asks for it sees a failure at once, so it is not tried again."""
    now = datetime.now(UTC)
    made = [Delivery(digest=digest.name, channel=c, due_at=now, by=by) for c in digest.channels]
    for delivery in made:
        _attempt(home, digest, delivery, now, takes_sample=True)
        outbox.record(home, delivery)
    return made


def send_ready(home: Home, now: datetime) -> None:
    with home.sending_lock:
        for delivery in outbox.load(home).deliveries:
            if delivery.result == "sending":
                delivery.result, delivery.message = "failed", STOPPED
                outbox.record(home, delivery)
        while delivery_taken := _take_next(home, now):
            _send_scheduled(home, delivery_taken, now)
            outbox.record(home, delivery_taken)


def _take_next(home: Home, now: datetime) -> Delivery | None:
    with outbox.editing(home) as box:
        delivery = next((each for each in box.deliveries if each.is_ready(now)), None)
        if delivery:
            delivery.result = "sending"
    return delivery


def _send_scheduled(home: Home, delivery: Delivery, now: datetime) -> None:
    try:
        # As it is now, and not as it was when it fell due.
        digest = settings.load(home).digest_named(delivery.digest)
    except Refused as refusal:
        delivery.result, delivery.message = "skipped", str(refusal)
        return
    if digest.paused or delivery.channel not in digest.channels:
        delivery.result, delivery.message = "skipped", "It was paused or changed meanwhile."
        return
    _attempt(home, digest, delivery, now, takes_sample=False)
    if delivery.result == "failed" and delivery.attempts <= len(RETRY_AFTER):
        delivery.result = "waiting"
        delivery.next_attempt_at = now + RETRY_AFTER[delivery.attempts - 1]


def _attempt(
    home: Home, digest: Digest, delivery: Delivery, now: datetime, takes_sample: bool
) -> None:
    delivery.attempts += 1
    try:
        with _gateway(home, digest) as gateway:
            if gateway.build.is_sample and not takes_sample:
                delivery.result, delivery.message = "skipped", "Sample data is not sent by itself."
                return
            whole = letters.of(gateway, digest.name, settings.load(home).public_url)
            letter = _news(home, digest, delivery.channel, whole)
            if letter is None:
                delivery.result, delivery.message = "skipped", NOTHING_NEW
            else:
                delivery.result, delivery.message = "sent", _send(gateway, digest, delivery, letter)
        if digest.only_new and not whole.is_sample:
            _note_told(home, _told_key(digest, delivery.channel), whole.news_ids, now)
    # One digest's fault, of whatever kind, must stop no other.
    except Exception as error:
        delivery.result, delivery.message = "failed", failures.in_words(error)


@contextmanager
def _gateway(home: Home, digest: Digest) -> Iterator[Gateway]:
    with Gateway.open(home, accounts.get(home, digest.user)) as gateway:
        yield gateway


def _send(gateway: Gateway, digest: Digest, delivery: Delivery, letter: Letter) -> str:
    home, config = gateway.home, settings.load(gateway.home)
    if delivery.channel != "mail":
        webhooks.post(delivery.channel, passwords.get(home, digest.webhook_key), letter)
        return f"Sent to {delivery.channel.capitalize()}."
    if config.mail is None:
        raise Refused("No mail server is set.")
    message = mail.message(letter, config.mail, config.sender_name, digest.to, delivery.mark)
    if digest.attach_review:
        _attach_review(gateway, message)
    to = [each for each in dict.fromkeys(digest.to) if each not in delivery.reached]
    refused = mail.send(home, config.mail, message, to) if to else {}
    delivery.reached += [each for each in to if each not in refused]
    sent = f"Sent to {', '.join(delivery.reached)}." if delivery.reached else ""
    if refused:
        reasons = [f"The mail server refused {each}: {why}" for each, why in refused.items()]
        raise Refused(" ".join([*reasons, sent]).strip())
    return sent


def _attach_review(gateway: Gateway, message: EmailMessage) -> None:
    with suppress(NoOrders), WorkFolder() as folder:
        made = review.for_client(gateway, None, Selection(period=review.USUAL_PERIOD))
        review.write(made, folder / "review.pdf")
        content = (folder / "review.pdf").read_bytes()
        message.add_attachment(
            content, "application", "pdf", filename=review.file_name(made, ".pdf")
        )


def _told_key(digest: Digest, channel: str) -> str:
    return f"{digest.name} for {digest.user} by {channel}"


def _news(home: Home, digest: Digest, channel: str, whole: Letter) -> Letter | None:
    if not digest.only_new:
        return whole
    return whole.as_alert(outbox.load(home).told.get(_told_key(digest, channel), {}))


def _note_told(home: Home, key: str, holding: list[str], now: datetime) -> None:
    with outbox.editing(home) as box:
        gone = {news: since or now for news, since in box.told.get(key, {}).items()}
        recent = {news: since for news, since in gone.items() if now - since < FORGOTTEN_AFTER}
        box.told[key] = {**recent, **dict.fromkeys(holding)}


if __name__ == "__main__":
    send_ready(Home.open(Path(sys.argv[1])), datetime.now(UTC))
