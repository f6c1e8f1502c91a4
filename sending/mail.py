"""Sends a digest through the mail server."""

import smtplib
import ssl
from collections.abc import Sequence
from contextlib import closing, suppress
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate

from analysis.digest_content import DigestContent
from sending import layouts
from workspace import passwords
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.sending_settings import Mail

WAIT_SECONDS = 20


def message(
    content: DigestContent, server: Mail, sender_name: str, to: Sequence[str], mark: str
) -> EmailMessage:
    """Makes the mail for a digest.

    With one `mark` for all attempts, a mail program can tell that it has the message already.
    """
    made = EmailMessage(SMTP.clone(cte_type="7bit"))
    made["Subject"] = content.subject
    made["From"] = Address(" ".join(sender_name.split()) or "Orderlens", addr_spec=server.sender)
    made["To"] = ", ".join(to)
    made["Date"] = formatdate(usegmt=True)
    made["Message-ID"] = f"<{mark}@{server.sender.partition('@')[2]}>"
    # Keeps out-of-office replies away.
    made["Auto-Submitted"] = "auto-generated"
    made.set_content(layouts.as_text(content))
    made.add_alternative(layouts.as_html(content), subtype="html")
    return made


def send(
    workspace: Workspace, server: Mail, made: EmailMessage, to: Sequence[str]
) -> dict[str, str]:
    """Sends the mail, and returns the addresses that it did not reach, each with the reason."""
    password = passwords.get(workspace, server.password_key)
    if server.user and not password:
        raise Refused(
            f"No password is kept for {server.user} at {server.host}. Give it under Settings, or "
            "with `orderlens secret mail`."
        )
    try:
        refused = _send(server, password, made, to)
    except smtplib.SMTPRecipientsRefused as error:
        # Nobody got the mail. After a 421, smtplib hangs up and names only those refused so far.
        last_answer = list(error.recipients.values())[-1]
        refused = {address: error.recipients.get(address, last_answer) for address in to}
    except (OSError, UnicodeError) as error:
        raise Refused(passwords.without(password, _in_words(server, error))) from None
    return {address: _reply(*answer) for address, answer in refused.items()}


def _send(
    server: Mail, password: str | None, made: EmailMessage, to: Sequence[str]
) -> dict[str, tuple[int, bytes]]:
    # Without this, smtplib accepts any certificate.
    checking = ssl.create_default_context()
    place = (server.host, server.port_in_use)
    connection = (
        smtplib.SMTP_SSL(*place, timeout=WAIT_SECONDS, context=checking)
        if server.security == "tls"
        else smtplib.SMTP(*place, timeout=WAIT_SECONDS)
    )
    with closing(connection):
        if server.security == "starttls":
            connection.starttls(context=checking)
        if server.user and password:
            connection.login(server.user, password)
        refused = connection.send_message(made, server.sender, to)
        # The mail has gone, so a failure here must not have it sent again.
        with suppress(OSError):
            connection.quit()
    return refused


def _in_words(server: Mail, error: Exception) -> str:
    place = f"The mail server {server.host}:{server.port_in_use}"
    match error:
        case smtplib.SMTPAuthenticationError():
            return f"{place} refused the user or password: {_reply(*error.args)}"
        case smtplib.SMTPResponseException():
            return f"{place} refused it: {_reply(error.smtp_code, error.smtp_error)}"
        case ssl.SSLCertVerificationError():
            return f"{place} has a certificate that cannot be trusted: {error.verify_message}."
        case ssl.SSLError() | smtplib.SMTPNotSupportedError():
            return f"{place} does not offer {server.security} or a login there. Check its port."
        case UnicodeError():
            return "The mail server's name, user and password can have only ASCII characters."
    if "timed out" in str(error):
        return f"{place} did not answer within {WAIT_SECONDS} seconds."
    return f"{place} cannot be reached: {getattr(error, 'strerror', None) or error}."


def _reply(code: int, text: bytes | str) -> str:
    words = text.decode(errors="replace") if isinstance(text, bytes) else text
    return f"{code} {' '.join(words.split())[:200]}".rstrip(".") + "."
