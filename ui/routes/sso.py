"""Sends a browser to the identity provider, and signs in whoever comes back from it.

Streamlit's own st.login() forgets the view that was linked, and its cookie outlives a sign-out on
another device. So this ends in the same cookie as a password does.
"""

import logging
import secrets
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from starlette.datastructures import URL
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from ui.core import identity_provider
from ui.core.identity_provider import CALLBACK, FAILURE, START, Failure
from ui.routes import hosts
from workspace import sessions, settings, sign_in
from workspace.errors import Refused
from workspace.home import Workspace

# It travels in a cookie, of which browsers keep only 4,096 bytes.
LONGEST_LINK = 1500
SECONDS_TO_SIGN_IN = 15 * 60
LOG = logging.getLogger(__name__)


async def _start(request: Request) -> Response:
    link = request.query_params.get("next", "")
    link = link if len(link) <= LONGEST_LINK else link.partition("?")[0][:LONGEST_LINK]
    request.session["next"] = link
    # Somebody who was refused must be able to choose another account.
    prompt = {"prompt": "login"} if "again" in request.query_params else {}
    try:
        workspace = Workspace.open()
        client, callback = _client(workspace), _address(workspace, request, CALLBACK)
        response: Response = await client.authorize_redirect(request, callback, **prompt)
    except Exception as error:
        return _refusal(link, Failure.FAILED, error)
    return response


async def _callback(request: Request) -> Response:
    link = request.session.pop("next", "")
    try:
        workspace = Workspace.open()
        claims = await _claims(workspace, request)
        account = sign_in.by_email(workspace, str(claims.get("email", "")))
    # The libraries have no one kind of error for all that a provider can get wrong.
    except Exception as error:
        return _refusal(link, Failure.FAILED, error)
    if not _is_verified(claims):
        return _refusal(link, Failure.UNVERIFIED, claims.get("email"))
    if account is None:
        return _refusal(link, Failure.UNKNOWN, claims.get("email"))
    response = RedirectResponse(_own(link), 303)
    # Not HttpOnly, or the page could not replace it when the password is changed.
    response.set_cookie(
        sessions.cookie_name(workspace),
        sessions.new_token(workspace, account),
        max_age=int(sessions.LENGTH.total_seconds()),
        secure=_address(workspace, request, "/").startswith("https:"),
    )
    return response


def _client(workspace: Workspace) -> Any:
    provider = settings.load(workspace).sso
    if provider is None:
        raise Refused("Single sign-on is not set up.")
    secret = identity_provider.client_secret(workspace, provider)
    from authlib.integrations.starlette_client import OAuth

    return OAuth().register(
        "provider",
        client_id=provider.client_id,
        client_secret=secret,
        server_metadata_url=f"{provider.issuer}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email", "code_challenge_method": "S256", "timeout": 10},
    )


async def _claims(workspace: Workspace, request: Request) -> Mapping[str, Any]:
    """Returns what the provider says of the person. Authlib checks state, signature and nonce."""
    client = _client(workspace)
    token = await client.authorize_access_token(request)
    claims: Mapping[str, Any] = token["userinfo"]
    if "email" in claims and _is_verified(claims):
        return claims
    # Some providers, such as Okta, leave these out of the ID token.
    asked: Mapping[str, Any] = await client.userinfo(token=token)
    if asked["sub"] != claims["sub"]:
        raise Refused("The provider answered for another person.")
    return asked


def _is_verified(claims: Mapping[str, Any]) -> bool:
    # Amazon Cognito sends it as text. Microsoft Entra has a claim of its own in its place.
    return str(claims.get("email_verified", claims.get("xms_edov"))).lower() in ("true", "1")


def _address(workspace: Workspace, request: Request, path: str) -> str:
    return identity_provider.address(settings.load(workspace).public_url, str(request.url), path)


def _own(link: str) -> URL:
    """Makes a link into one that cannot lead to another host."""
    page, _, parameters = link.partition("?")
    return URL(f"/{quote(page.strip('/'), safe='')}?{parameters}".removesuffix("?"))


def _refusal(link: str, failure: Failure, cause: object) -> Response:
    LOG.warning("Single sign-on was refused (%s): %r", failure, cause)
    return RedirectResponse(_own(link).include_query_params(**{FAILURE: failure}), 303)


# A restart forgets the key, and so costs those who are just signing in a second try.
_BETWEEN_THE_STEPS = Middleware(
    SessionMiddleware, secrets.token_urlsafe(32), "sso_attempt", SECONDS_TO_SIGN_IN, "/sso"
)
ROUTES = [
    Route(path, answer, middleware=[*hosts.ONLY_ALLOWED, _BETWEEN_THE_STEPS])
    for path, answer in [(START, _start), (CALLBACK, _callback)]
]
