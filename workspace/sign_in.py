"""Proving who one is: by password, by a saved session, or by the first admin's one-time code."""

import hashlib
import hmac
import json
import math
import time

import bcrypt
from pydantic import TypeAdapter, ValidationError

from workspace import accounts, unsaved
from workspace.accounts import Account, Role
from workspace.errors import Refused
from workspace.home import Home

FREE_ATTEMPTS = 5
FIRST_WAIT_SECONDS = 30
LONGEST_WAIT_SECONDS = 15 * 60
FORGET_AFTER_SECONDS = 24 * 3600
ATTEMPTS_FILE = "attempts.json"
_ATTEMPTS = TypeAdapter(dict[str, tuple[int, float]])


def by_password(home: Home, name: str, password: str) -> Account:
    """Names that do not exist get the same answers, after the same time, as those that do."""
    _count_attempt(home, name)
    account = accounts.load(home).get(accounts.key(name))
    stored = account.password_hash.encode() if account else bcrypt.gensalt(accounts.BCRYPT_ROUNDS)
    given = password.encode()
    is_right = len(given) <= accounts.MAX_PASSWORD_BYTES and bcrypt.checkpw(given, stored)
    if not (account and is_right):
        raise Refused("Wrong user name or password.")
    forget_attempts(home, name)
    return account


def by_session(home: Home, name: str, stamp: str) -> Account | None:
    account = accounts.load(home).get(name)
    return account if account and hmac.compare_digest(account.stamp, stamp) else None


def require(home: Home, account: Account, role: Role = Role.VIEWER) -> Account:
    """The one check before anything is changed or downloaded, against what is stored now."""
    stored = by_session(home, account.name, account.stamp)
    if stored is None:
        raise Refused("You have been signed out.")
    if not stored.may(role):
        raise Refused(f"This needs the role {role}.")
    return stored


def setup_code(home: Home) -> str | None:
    """The code that creates the first admin, while there is no account."""
    return None if accounts.load(home) else home.secret("setup")


def is_setup_code(home: Home, code: str) -> bool:
    expected = setup_code(home)
    return expected is not None and hmac.compare_digest(code.encode(), expected.encode())


def create_first_admin(home: Home, code: str, name: str, password: str) -> Account:
    with home.admin_lock:
        if not is_setup_code(home, code):
            raise Refused("This set-up link is no longer valid.")
        account = accounts.add(home, name, password, Role.ADMIN)
        home.forget_secret("setup")
    return account


def forget_attempts(home: Home, name: str) -> None:
    with home.admin_lock:
        attempts = _attempts(home)
        attempts.pop(_attempt_key(home, name), None)
        unsaved.write(home.root / ATTEMPTS_FILE, json.dumps(attempts))


def _count_attempt(home: Home, name: str) -> None:
    # Counted before the password is checked, so that parallel guesses cannot outrun the count.
    with home.admin_lock:
        attempts, who = _attempts(home), _attempt_key(home, name)
        count, last_at = attempts.get(who, (0, 0.0))
        if count >= FREE_ATTEMPTS:
            wait = min(FIRST_WAIT_SECONDS * 2 ** (count - FREE_ATTEMPTS), LONGEST_WAIT_SECONDS)
            left = math.ceil(last_at + wait - time.time())
            if left > 0:
                raise Refused(f"Too many wrong passwords. Try again in {left} seconds.")
        attempts[who] = (count + 1, time.time())
        unsaved.write(home.root / ATTEMPTS_FILE, json.dumps(attempts))


def _attempts(home: Home) -> dict[str, tuple[int, float]]:
    try:
        stored = _ATTEMPTS.validate_json(unsaved.read(home.root / ATTEMPTS_FILE))
    except ValidationError:
        stored = {}
    oldest = time.time() - FORGET_AFTER_SECONDS
    return {who: (count, at) for who, (count, at) in stored.items() if at > oldest}


def _attempt_key(home: Home, name: str) -> str:
    # Keyed and hashed, because people type passwords into the name box.
    secret = home.secret("attempts").encode()
    return hmac.new(secret, accounts.key(name).encode(), hashlib.sha256).hexdigest()
