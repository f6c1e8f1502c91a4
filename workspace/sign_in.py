"""Proving who one is: by password, e-mail address, saved session or the first admin's code."""

import hashlib
import hmac
import math
import time
from collections.abc import Callable
from typing import NamedTuple

import bcrypt

from workspace import accounts
from workspace.accounts import Account, Role
from workspace.errors import Refused
from workspace.home import Workspace

FREE_ATTEMPTS = 5
FIRST_WAIT_SECONDS = 30
LONGEST_WAIT_SECONDS = 15 * 60
FORGET_AFTER_SECONDS = 24 * 3600


class Attempts(NamedTuple):
    """The wrong passwords that were given for one name."""

    last_at: float
    number: int


NO_ATTEMPTS = Attempts(0, 0)
# The counts that a full disk had no room for.
_UNSAVED: dict[str, Attempts] = {}


def by_password(workspace: Workspace, name: str, password: str) -> Account:
    """Returns the account with this name and password, or refuses.

    Names that do not exist get the same answers, after the same time, as those that do.
    """
    # Counted before the password is checked, so that parallel guesses cannot outrun the count.
    _change_count(workspace, name, _one_more)
    account = accounts.load(workspace).get(accounts.key(name))
    stored = (account and account.password_hash.encode()) or bcrypt.gensalt(accounts.BCRYPT_ROUNDS)
    given = password.encode()
    is_right = len(given) <= accounts.MAX_PASSWORD_BYTES and bcrypt.checkpw(given, stored)
    if not (account and is_right):
        raise Refused("Wrong user name or password.")
    forget_attempts(workspace, name)
    return account


def by_email(workspace: Workspace, email: str) -> Account | None:
    """Returns the account that has the address which an identity provider has verified."""
    # In lower case, a Kelvin sign would become a k, and so somebody else's address.
    wanted = email.lower() if email.isascii() else ""
    found = [each for each in accounts.load(workspace).values() if wanted and each.email == wanted]
    return found[0] if found else None


def by_session(workspace: Workspace, name: str, stamp: str) -> Account | None:
    account = accounts.load(workspace).get(name)
    return account if account and hmac.compare_digest(account.stamp, stamp) else None


def require(workspace: Workspace, account: Account, role: Role = Role.VIEWER) -> Account:
    """Returns the account as it is stored now, or refuses if it lacks the role.

    This is the one check before anything is changed or downloaded.
    """
    stored = by_session(workspace, account.name, account.stamp)
    if stored is None:
        raise Refused("You have been signed out.")
    if not stored.may(role):
        raise Refused(f"This needs the role {role}.")
    return stored


def setup_code(workspace: Workspace) -> str | None:
    """The code that creates the first admin, while there is no account."""
    return None if accounts.load(workspace) else workspace.secret("setup")


def is_setup_code(workspace: Workspace, code: str) -> bool:
    expected = setup_code(workspace)
    return expected is not None and hmac.compare_digest(code.encode(), expected.encode())


def create_first_admin(workspace: Workspace, code: str, name: str, password: str) -> Account:
    with workspace.state.transaction():
        if not is_setup_code(workspace, code):
            raise Refused("This set-up link is no longer valid.")
        account = accounts.add(workspace, name, password, Role.ADMIN)
    workspace.forget_secret("setup")
    return account


def forget_attempts(workspace: Workspace, name: str) -> None:
    # A count of zero, and no deletion, so that it outdates what a server holds in its memory.
    _change_count(workspace, name, lambda _: 0)


def _one_more(before: Attempts) -> int:
    if before.number >= FREE_ATTEMPTS:
        wait = min(FIRST_WAIT_SECONDS * 2 ** (before.number - FREE_ATTEMPTS), LONGEST_WAIT_SECONDS)
        left = math.ceil(before.last_at + wait - time.time())
        if left > 0:
            raise Refused(f"Too many wrong passwords. Try again in {left} seconds.")
    return before.number + 1


def _change_count(workspace: Workspace, name: str, change: Callable[[Attempts], int]) -> None:
    who, counted = _attempt_key(workspace, name), None
    oldest = time.time() - FORGET_AFTER_SECONDS
    try:
        with workspace.state.transaction():
            query = "select last_at, attempts from sign_in_attempts where name_hash = ?"
            stored = [Attempts(*row) for row in workspace.state.execute(query, who)]
            latest = max([*stored, _UNSAVED.get(who, NO_ATTEMPTS)])
            number = change(latest if latest.last_at > oldest else NO_ATTEMPTS)
            counted = _UNSAVED[who] = Attempts(time.time(), number)
            workspace.state.execute("delete from sign_in_attempts where last_at <= ?", oldest)
            workspace.state.execute("replace into sign_in_attempts values (?, ?, ?)", who, *counted)
        _UNSAVED.pop(who, None)
    except OSError:
        # No password may be tried that has not been counted, at least in memory.
        if counted is None:
            raise


def _attempt_key(workspace: Workspace, name: str) -> str:
    # Keyed and hashed, because people type passwords into the name box.
    secret = workspace.secret("attempts").encode()
    return hmac.new(secret, accounts.key(name).encode(), hashlib.sha256).hexdigest()
