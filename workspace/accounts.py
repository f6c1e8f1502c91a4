"""Accounts, their roles, and the one check of what a role may do."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from enum import StrEnum
from pathlib import Path

import bcrypt
from pydantic import BaseModel, Field

from workspace import digest_clients, durable
from workspace.errors import Refused
from workspace.fingerprints import fingerprint_of
from workspace.home import Workspace
from workspace.sending_settings import MAIL_ADDRESS
from workspace.state.tables import Table

MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_BYTES = 72  # All that bcrypt reads.
BCRYPT_ROUNDS = 12


class Role(StrEnum):
    """The roles in rising order: each may do what those before it may."""

    VIEWER = "viewer"
    MANAGER = "manager"
    ADMIN = "admin"


def _new_stamp() -> str:
    return secrets.token_hex(16)


class Token(BaseModel):
    hash: str
    made_at: datetime


class Account(BaseModel):
    name: str
    role: Role
    clients: tuple[str, ...] = ()
    # Empty for somebody who signs in only through the identity provider.
    password_hash: str
    # The address by which the identity provider knows them, in lower case.
    email: str = ""
    # Every session and cookie carries the stamp it began with, so a new stamp ends them all.
    stamp: str = Field(default_factory=_new_stamp)
    # By their names.
    tokens: dict[str, Token] = {}

    def may(self, role: Role) -> bool:
        order = list(Role)
        return order.index(self.role) >= order.index(role)


ACCOUNTS = Table("accounts", Account)


def load(workspace: Workspace) -> dict[str, Account]:
    accounts = ACCOUNTS.load(workspace)
    for account in accounts.values():
        while _sign_out_mark(workspace, account).exists():
            account.stamp = fingerprint_of("after", account.stamp)
    return accounts


def limits(accounts: dict[str, Account]) -> digest_clients.Limits:
    return {name: account.clients for name, account in accounts.items()}


def key(name: str) -> str:
    return name.strip().lower()


def get(workspace: Workspace, name: str) -> Account:
    return _find(load(workspace), name)


def add(
    workspace: Workspace,
    name: str,
    password: str,
    role: Role,
    clients: Sequence[str] = (),
    email: str = "",
) -> Account:
    """Adds an account. One with an e-mail address needs no password."""
    if not re.fullmatch(r"\w[\w.@+-]{0,63}", key(name)):
        raise Refused("A user name has up to 64 letters, digits and . _ @ + -, and no spaces.")
    account = Account(
        name=key(name),
        role=role,
        clients=_limit(role, clients),
        password_hash="" if email.strip() and not password else _hash(password),
        email=_address(email),
    )
    with _editing_all(workspace) as accounts:
        if account.name in accounts:
            raise Refused(f"There is already a user {account.name}.")
        accounts[account.name] = account
    return account


def set_password(workspace: Workspace, name: str, password: str) -> Account:
    password_hash = _hash(password)
    with editing(workspace, name) as account:
        account.password_hash, account.stamp = password_hash, _new_stamp()
    return account


def set_access(
    workspace: Workspace,
    name: str,
    role: Role,
    clients: Sequence[str] | None = None,
    password: str | None = None,
    email: str | None = None,
) -> Account:
    """Changes an account's role, clients, password and address, all together or not at all.

    What is left out stays as it is. An empty list of clients lifts a viewer's limit.
    """
    password_hash = None if password is None else _hash(password)
    with editing(workspace, name) as account:
        if clients is None:
            clients = account.clients if role is Role.VIEWER else ()
        account.role, account.clients = role, _limit(role, clients)
        if password_hash:
            account.password_hash, account.stamp = password_hash, _new_stamp()
        if email is not None and _address(email) != account.email:
            # Whoever came in by the old address must not stay.
            account.stamp = _new_stamp() if account.email else account.stamp
            account.email = _address(email)
        if not (account.password_hash or account.email):
            raise Refused(f"{account.name} needs a password or an e-mail address to sign in with.")
    return account


def end_sessions(workspace: Workspace, name: str) -> None:
    try:
        with editing(workspace, name) as account:
            account.stamp = _new_stamp()
    except OSError:
        with workspace.state.transaction():
            durable.mark(_sign_out_mark(workspace, get(workspace, name)))


def _sign_out_mark(workspace: Workspace, account: Account) -> Path:
    """The empty file that ends the account's stamp where a full disk has no room for a new one."""
    return workspace.root / f"{fingerprint_of(account.stamp)}.signed_out"


def remove(workspace: Workspace, name: str) -> None:
    with _editing_all(workspace) as accounts:
        del accounts[_find(accounts, name).name]


@contextmanager
def editing(workspace: Workspace, name: str) -> Iterator[Account]:
    """Gives an account, and saves what has become of it."""
    with _editing_all(workspace) as accounts:
        yield _find(accounts, name)


@contextmanager
def _editing_all(workspace: Workspace) -> Iterator[dict[str, Account]]:
    with workspace.state.transaction():
        accounts = load(workspace)
        had_admin, old_limits = _has_admin(accounts), limits(accounts)
        yield accounts
        if had_admin and not _has_admin(accounts):
            raise Refused("That is the last admin. Make another admin first.")
        addresses = [each.email for each in accounts.values() if each.email]
        if len(set(addresses)) < len(addresses):
            raise Refused("Another account has that e-mail address.")
        digest_clients.before_account_change(workspace, old_limits, limits(accounts))
        ACCOUNTS.save(workspace, accounts)


def _has_admin(accounts: dict[str, Account]) -> bool:
    return any(account.role is Role.ADMIN for account in accounts.values())


def _find(accounts: dict[str, Account], name: str) -> Account:
    if key(name) not in accounts:
        raise Refused(f"There is no user {name}.")
    return accounts[key(name)]


def _limit(role: Role, clients: Sequence[str]) -> tuple[str, ...]:
    ids = tuple(sorted({client.strip() for client in clients}))
    if ids and role is not Role.VIEWER:
        raise Refused("Only a viewer can be limited to clients.")
    if {"", "unknown"} & set(ids):
        raise Refused("A client id cannot be empty or 'unknown', which stands for no client.")
    return ids


def _address(email: str) -> str:
    if email.strip() and not MAIL_ADDRESS.fullmatch(email.strip()):
        raise Refused(f"{email!r} is not one e-mail address such as ops@example.com.")
    return email.strip().lower()


def _hash(password: str) -> str:
    if len(password) < MIN_PASSWORD_LENGTH or len(password.encode()) > MAX_PASSWORD_BYTES:
        raise Refused(
            f"A password has at least {MIN_PASSWORD_LENGTH} characters and at most "
            f"{MAX_PASSWORD_BYTES} bytes."
        )
    return bcrypt.hashpw(password.encode(), bcrypt.gensalt(BCRYPT_ROUNDS)).decode()
