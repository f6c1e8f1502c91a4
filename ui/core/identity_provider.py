"""Single sign-on through OpenID Connect: where it begins, and how it can fail."""

from enum import StrEnum, auto
from urllib.parse import urljoin

from workspace import extras, passwords
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.sso_settings import Sso

START, CALLBACK = "/sso/start", "/sso/callback"
# The parameter that tells the sign-in form of a failure. It holds no text that a link could forge.
FAILURE = "sign-in"


class Failure(StrEnum):
    UNKNOWN = auto()
    UNVERIFIED = auto()
    FAILED = auto()


MESSAGES = {
    Failure.UNKNOWN: "No account here has your e-mail address. An admin can put it on one.",
    Failure.UNVERIFIED: "Your company's sign-in does not confirm that this e-mail address is "
    "yours, so it cannot let you in here.",
    Failure.FAILED: "Your company's sign-in did not finish. Try again. If it keeps failing, an "
    "admin finds the cause in the server's output.",
}


def client_secret(workspace: Workspace, provider: Sso) -> str:
    """Returns the client secret, or says what is missing for single sign-on."""
    extras.require("sso", "authlib", "httpx")
    secret = passwords.get(workspace, provider.secret_key)
    if not secret:
        raise Refused(
            "Single sign-on lacks its client secret for this issuer and client_id. The command "
            "for that is: orderlens secret sso"
        )
    return secret


def address(public_url: str | None, opened_at: str, path: str) -> str:
    """Puts a path on the host that the provider knows, where the cookies must be set too."""
    return urljoin(public_url or opened_at, path)
