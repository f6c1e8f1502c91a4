"""The record of whose figures each digest may hold.

It lies apart from the settings and the accounts, so that editing or restoring either of those files
cannot make a digest reach further.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from pydantic import BaseModel, ValidationError

from workspace import durable, settings
from workspace.errors import Refused
from workspace.home import Home
from workspace.sending_settings import Digest

FILE_NAME = "digest_clients.json"
# The clients that each account is limited to. An account without any sees them all.
Limits = Mapping[str, Sequence[str]]


class Scope(BaseModel):
    """A set of clients. The default is none at all."""

    clients: frozenset[str] = frozenset()
    has_every_client: bool = False

    @classmethod
    def of(cls, limit: Sequence[str]) -> "Scope":
        return cls(clients=frozenset(limit), has_every_client=not limit)

    def covers(self, other: "Scope") -> bool:
        return self.has_every_client or (
            not other.has_every_client and other.clients <= self.clients
        )

    def __str__(self) -> str:
        return "every client" if self.has_every_client else ", ".join(sorted(self.clients))


class Record(BaseModel):
    # By user, and then by the digest's name. An entry stays when its digest leaves the settings
    # file, which may only be half saved.
    scopes: dict[str, dict[str, Scope]] = {}
    # The users of whom nobody knows what they saw before. Their new digests begin paused.
    unsure_users: set[str] = set()

    def scope(self, digest: Digest) -> Scope:
        return self.scopes.get(digest.user, {}).get(digest.name, Scope())

    def add_new(self, digests: Sequence[Digest], limits: Limits) -> None:
        """Records what the account sees now for each digest that has no entry yet."""
        for digest in digests:
            if digest.user in self.unsure_users:
                first = Scope()
            elif digest.user in limits:
                first = Scope.of(limits[digest.user])
            else:
                continue
            self.scopes.setdefault(digest.user, {}).setdefault(digest.name, first)
        self.unsure_users = set()


def record_new(home: Home, digests: Sequence[Digest], limits: Limits) -> Record:
    """Adds the digests that were written by hand or by an older version, and returns the record."""
    with _editing(home, limits) as record:
        record.add_new(digests, limits)
    return record


def before_account_change(home: Home, old: Limits, new: Limits) -> None:
    """Records what the accounts see while that is still known. A removed one keeps no client."""
    changed = {user for user in old if old[user] != new.get(user)}
    if not changed:
        return
    with _editing(home, old) as record:
        try:
            record.add_new(settings.load(home).digest, old)
        except Refused:
            # A mistake in the settings must not keep anybody from being limited or removed.
            record.unsure_users |= changed
        for user in (old.keys() - new.keys()) & record.scopes.keys():
            record.scopes[user] = dict.fromkeys(record.scopes[user], Scope())


def set_scope(home: Home, digest: Digest, scope: Scope, limits: Limits) -> None:
    with _editing(home, limits) as record:
        record.scopes.setdefault(digest.user, {})[digest.name] = scope


@contextmanager
def _editing(home: Home, limits: Limits) -> Iterator[Record]:
    path = home.root / FILE_NAME
    with home.admin_lock:
        try:
            record = Record.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            record = Record()
        except ValidationError:
            record = Record(unsure_users=set(limits))
        before = record.model_copy(deep=True)
        yield record
        if record != before:
            durable.write_text(path, record.model_dump_json(indent=2))
