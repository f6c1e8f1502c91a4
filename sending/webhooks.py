"""Posts a digest to Slack or Teams, in elements whose text is never read as markup."""

import json
import re
import ssl
from collections.abc import Callable
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from analysis import words
from analysis.digest_content import DigestContent, Line
from analysis.words import Strong
from sending import layouts
from workspace.errors import Refused
from workspace.sending_settings import THIS_MACHINE

WAIT_SECONDS = 20
LONGEST_PART = 300
# Teams documents 28 KB, but counts a card as larger than its bytes, and has refused 20 KB.
# Slack has been seen to refuse blocks from about 13,000 characters.
MOST_BYTES = {"slack": 12_000, "teams": 18_000}
# Slack answers with a code alone, such as channel_is_archived. Teams puts its code into JSON.
REASON = r'^\s*([A-Za-z_ ]{1,80})\s*$|"code"\s*:\s*"([A-Za-z_]{1,80})"'
Json = dict[str, Any]
Sections = list[tuple[str, list[Line]]]


def checked(address: str) -> str:
    """Returns a webhook's address, or refuses one that is not valid.

    No message quotes the address, as whoever knows it can post to the channel.
    """
    address = address.strip()
    if re.fullmatch(r"https?://[\w.-]+(:\d{1,5})?(/[!-~]*)?", address, re.ASCII):
        parts = urlsplit(address)
        if parts.scheme == "https" or parts.hostname in THIS_MACHINE:
            return address
    raise Refused("A webhook's address begins with https://. Copy it again from Slack or Teams.")


def payload(kind: str, content: DigestContent) -> bytes:
    """Lays a digest out as JSON for Slack or Teams. What does not fit is left out from the end."""
    lay_out: Callable[[str, Sections], Json] = _slack if kind == "slack" else _teams
    sections = layouts.sections(content)
    closing: Sections = []
    while True:
        shown = lay_out(content.subject, sections + closing)
        body = json.dumps(shown, ensure_ascii=False, separators=(",", ":")).encode()
        if len(body) <= MOST_BYTES[kind]:
            return body
        title, lines = sections.pop()
        sections += [(title, lines[:-1])] if lines[:-1] else []
        closing = [("", [Line(["There is more than fits here. Orderlens has the rest."])])]


def _slack(subject: str, sections: Sections) -> Json:
    def elements(line: Line) -> list[Json]:
        found: list[Json] = [
            {"type": "text", "text": text} | ({"style": {"bold": True}} if is_strong else {})
            for text, is_strong in _parts(line)
        ]
        return found + ([{"type": "link", "url": line.link, "text": " Open"}] if line.link else [])

    blocks: list[Json] = [
        {"type": "header", "text": {"type": "plain_text", "text": words.cut(subject, 150)}}
    ]
    for title, lines in sections:
        items = [{"type": "rich_text_section", "elements": elements(line)} for line in lines]
        heading = {"type": "rich_text_section", "elements": elements(Line([Strong(title)]))}
        listed = {"type": "rich_text_list", "style": "bullet", "elements": items}
        blocks.append({"type": "rich_text", "elements": [heading, listed] if title else [listed]})
    return {"text": subject.replace("&", "&amp;"), "blocks": blocks}


def _teams(subject: str, sections: Sections) -> Json:
    def block(line: Line, **style: str) -> Json:
        runs: list[Json] = [
            # Even plain text has its {{DATE(...)}} worked out.
            {"type": "TextRun", "text": text.replace("{{", "{\u2060{"), **style}
            | ({"weight": "Bolder"} if is_strong else {})
            for text, is_strong in _parts(line)
        ]
        if line.link:
            action = {"type": "Action.OpenUrl", "url": line.link}
            runs.append({"type": "TextRun", "text": " Open", "selectAction": action})
        return {"type": "RichTextBlock", "inlines": runs}

    body = [block(Line([Strong(subject)]), size="Large")]
    for title, lines in sections:
        body += [block(Line([Strong(title)]), size="Medium")] if title else []
        body += map(block, lines)
    card = {
        "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
        "type": "AdaptiveCard",
        "version": "1.4",
        "body": body,
        "msteams": {"width": "Full"},
    }
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
    return {"type": "message", "attachments": [attachment | {"contentUrl": None}]}


def _parts(line: Line) -> list[tuple[str, bool]]:
    return [
        (words.cut(re.sub(r"\s+", " ", part), LONGEST_PART), isinstance(part, Strong))
        for part in line.sentence
        if part
    ]


class _NoRedirects(HTTPRedirectHandler):
    """Refuses redirects.

    urllib would follow one with a GET, and report a success with nothing posted.
    """

    def redirect_request(self, *_given: Any, **_named: Any) -> None:
        return None


def post(kind: str, address: str | None, content: DigestContent) -> None:
    name = kind.capitalize()
    if not address:
        raise Refused(
            f"No address is kept for its {name} webhook. Give it under Settings, or with "
            "`orderlens secret webhook`."
        )
    headers = {"Content-Type": "application/json; charset=utf-8"}
    request = Request(checked(address), payload(kind, content), headers)
    try:
        build_opener(_NoRedirects).open(request, timeout=WAIT_SECONDS).close()
    except HTTPError as error:
        reason = _reason(error, address)
        because = f": {reason}" if reason else ""
        raise Refused(f"{name} refused it with the status {error.code}{because}.") from None
    except (OSError, HTTPException, ValueError, OverflowError) as error:
        raise Refused(f"{name} {_in_words(getattr(error, 'reason', error))}") from None


def _reason(answer: HTTPError, address: str) -> str | None:
    """Finds the error code in an answer. The rest is left out, as it may quote the address."""
    try:
        with answer:
            found = re.search(REASON, answer.read(2000).decode(errors="replace"))
    except (OSError, HTTPException):
        return None
    reason = (found[1] or found[2]).strip() if found else ""
    return None if reason in address else reason


def _in_words(cause: object) -> str:
    if isinstance(cause, ssl.SSLCertVerificationError):
        return f"has a certificate that cannot be trusted: {cause.verify_message}."
    if isinstance(cause, TimeoutError):
        return f"did not answer within {WAIT_SECONDS} seconds."
    return f"cannot be reached: {getattr(cause, 'strerror', None) or 'the connection failed'}."
