"""Personal tokens, with which another program reads the feeds as their user.

They are stored in the account, so they end with it. A token is too long to be guessed, so a fast
hash is enough.
"""

import hashlib
import re
import secrets
from datetime import UTC, datetime

from workspace import accounts
from workspace.accounts import Account, Token
from workspace.errors import Refused
from workspace.home import Workspace

RANDOM_BYTES = 32
MOST_PER_USER = 50


def add(workspace: Workspace, user: str, name: str) -> str:
    """Makes a token, and returns it. It cannot be shown again."""
    name, secret = name.strip(), secrets.token_hex(RANDOM_BYTES)
    if not re.fullmatch(r"\w[\w .&'-]{0,59}", name):
        raise Refused("A token's name has up to 60 letters, digits, spaces and . & ' -")
    with accounts.editing(workspace, user) as account:
        if name in account.tokens:
            raise Refused(f"{account.name} already has a token {name}.")
        if len(account.tokens) >= MOST_PER_USER:
            raise Refused(f"A user can have {MOST_PER_USER} tokens. Remove one first.")
        account.tokens[name] = Token(hash=_hash(secret), made_at=datetime.now(UTC))
    return secret


def remove(workspace: Workspace, user: str, name: str) -> None:
    with accounts.editing(workspace, user) as account:
        if account.tokens.pop(name, None) is None:
            raise Refused(f"{account.name} has no token {name}.")


def only_user_with(workspace: Workspace, name: str) -> str:
    """Returns the user who has a token of this name, unless several have."""
    users = [each.name for each in accounts.load(workspace).values() if name in each.tokens]
    if not users:
        raise Refused(f"There is no token {name}.")
    if len(users) > 1:
        raise Refused(f"{' and '.join(users)} each have a token {name}. Say whose is meant.")
    return users[0]


def account_of(workspace: Workspace, secret: str) -> Account | None:
    everyone = accounts.load(workspace).values()
    by_hash = {token.hash: account for account in everyone for token in account.tokens.values()}
    return by_hash.get(_hash(secret))


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
