"""The signed token by which a tab, and a browser's cookie, keep a sign-in."""

import hashlib
from datetime import UTC, datetime, timedelta

import jwt

from workspace import sign_in
from workspace.accounts import Account
from workspace.home import Workspace

LENGTH = timedelta(days=14)
ALGORITHM = "HS256"


def cookie_name(workspace: Workspace) -> str:
    # Browsers share cookies between ports, so each workspace names its own.
    return f"orderlens_{hashlib.sha256(workspace.secret('cookie').encode()).hexdigest()[:8]}"


def new_token(workspace: Workspace, account: Account) -> str:
    ends_at = datetime.now(UTC) + LENGTH
    claims = {"username": account.name, "stamp": account.stamp, "exp_date": ends_at.timestamp()}
    return jwt.encode(claims, workspace.secret("cookie"), ALGORITHM)


def account_of(workspace: Workspace, token: str) -> Account | None:
    """The account as it is stored now, unless the session has ended."""
    try:
        claims = jwt.decode(token, workspace.secret("cookie"), [ALGORITHM])
    except jwt.PyJWTError:
        return None
    if claims["exp_date"] < datetime.now(UTC).timestamp():
        return None
    return sign_in.by_session(workspace, claims["username"], claims["stamp"])
