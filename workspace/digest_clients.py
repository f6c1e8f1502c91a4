"""The record of whose figures each digest may hold.

It lies apart from the settings, so that editing or restoring that file cannot make a digest reach
further.
"""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from workspace import settings
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.sending_settings import Digest
from workspace.state.tables import Table

# The clients that each account is limited to. An account without any sees them all.
Limits = Mapping[str, Sequence[str]]


class Scope(BaseModel):
    """A set of clients. The default is none at all."""

    clients: tuple[str, ...] = ()
    has_every_client: bool = False

    @classmethod
    def of(cls, limit: Sequence[str]) -> "Scope":
        return cls(clients=tuple(sorted(limit)), has_every_client=not limit)

    def covers(self, other: "Scope") -> bool:
        return self.has_every_client or (
            not other.has_every_client and set(other.clients) <= set(self.clients)
        )

    def __str__(self) -> str:
        return "every client" if self.has_every_client else ", ".join(self.clients)


class UserScopes(BaseModel):
    # An entry stays when its digest leaves the settings file, which may only be half saved.
    by_digest: dict[str, Scope] = {}
    # Nobody knows what this user saw before, so their new digests begin paused.
    is_unsure: bool = False


SCOPES = Table("digest_scopes", UserScopes)


def record_new(workspace: Workspace, digests: Sequence[Digest], limits: Limits) -> None:
    """Records what its account sees now for each digest that has no entry yet."""
    with SCOPES.editing(workspace) as users:
        for digest in digests:
            user = users.setdefault(digest.user, UserScopes())
            if user.is_unsure:
                user.by_digest.setdefault(digest.name, Scope())
            elif digest.user in limits:
                user.by_digest.setdefault(digest.name, Scope.of(limits[digest.user]))
        for user in users.values():
            user.is_unsure = False


def scope(workspace: Workspace, digest: Digest) -> Scope:
    return SCOPES.load(workspace).get(digest.user, UserScopes()).by_digest.get(digest.name, Scope())


def set_scope(workspace: Workspace, digest: Digest, allowed: Scope) -> None:
    with SCOPES.editing(workspace) as users:
        users.setdefault(digest.user, UserScopes()).by_digest[digest.name] = allowed


def before_account_change(workspace: Workspace, old: Limits, new: Limits) -> None:
    """Records what the accounts see while that is still known. A removed one keeps no client."""
    changed = [name for name in old if old[name] != new.get(name)]
    if not changed:
        return
    is_unsure = False
    try:
        record_new(workspace, settings.load(workspace).digest, old)
    except Refused:
        # A mistake in the settings must not keep anybody from being limited or removed.
        is_unsure = True
    with SCOPES.editing(workspace) as users:
        for name in changed:
            user = users.setdefault(name, UserScopes())
            user.is_unsure = is_unsure
            if name not in new:
                user.by_digest = dict.fromkeys(user.by_digest, Scope())
