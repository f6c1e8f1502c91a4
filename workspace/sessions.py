"""A sign-in that has been made, and the signed token by which a browser keeps it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import jwt

from workspace import sign_in
from workspace.accounts import Account
from workspace.home import Home

DAYS = 14
ALGORITHM = "HS256"


@dataclass(frozen=True)
class Session:
    name: str
    stamp: str
    ends_at: datetime


def begin(account: Account) -> Session:
    return Session(account.name, account.stamp, datetime.now(UTC) + timedelta(DAYS))


def account_of(home: Home, session: Session | None) -> Account | None:
    """The account as it is stored now, unless the session has ended."""
    if not session or session.ends_at < datetime.now(UTC):
        return None
    return sign_in.by_session(home, session.name, session.stamp)


def as_token(home: Home, session: Session) -> str:
    claims = {
        "username": session.name,
        "stamp": session.stamp,
        "exp_date": session.ends_at.timestamp(),
    }
    return jwt.encode(claims, home.secret("cookie"), ALGORITHM)


def from_token(home: Home, token: str) -> Session | None:
    try:
        claims = jwt.decode(token, home.secret("cookie"), [ALGORITHM])
    except jwt.PyJWTError:
        return None
    ends_at = datetime.fromtimestamp(claims["exp_date"], UTC)
    return Session(claims["username"], claims["stamp"], ends_at)
