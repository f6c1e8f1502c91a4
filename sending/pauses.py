"""Pauses a digest whose account has come to see another client, says why, and resumes it."""

from contextlib import suppress

from workspace import accounts, digest_clients, settings
from workspace.accounts import Account
from workspace.digest_clients import Scope
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.sending_settings import Digest


class Paused(Refused):
    """The digest must not be sent."""


def account_for(workspace: Workspace, digest: Digest) -> Account:
    """Returns the account whose figures the digest may send, or raises `Paused`."""
    # The account that is checked is the one that is returned, whatever changes afterwards.
    with workspace.state.transaction():
        account, allowed = accounts.load(workspace).get(digest.user), scope_of(workspace, digest)
    if cause := _cause(digest, account, allowed):
        raise Paused(_explained(digest, cause))
    if digest.paused or account is None:
        raise Paused(_explained(digest, "Its settings say so."))
    return account


def causes(workspace: Workspace) -> dict[str, str]:
    """Returns, by name, why each digest is paused that its account no longer fits."""
    with workspace.state.transaction():
        digests = settings.load(workspace).digest
        if not digests:
            return {}
        everyone = accounts.load(workspace)
        digest_clients.record_new(workspace, digests, accounts.limits(everyone))
        found = {
            each.name: _cause(each, everyone.get(each.user), digest_clients.scope(workspace, each))
            for each in digests
        }
    return {name: cause for name, cause in found.items() if cause}


def notices(workspace: Workspace, user: str | None = None) -> list[str]:
    """Explains each digest that has paused itself, or only those of one user."""
    # Settings that cannot be read are reported elsewhere, and send nothing meanwhile.
    with suppress(Refused, OSError):
        found = causes(workspace)
        return [
            _explained(each, found[each.name])
            for each in settings.load(workspace).digest
            if each.name in found
            and not each.paused
            and (user is None or each.user == accounts.key(user))
        ]
    return []


def record_new(workspace: Workspace) -> None:
    """Records the clients of new digests as early as possible. Sending reports any failure."""
    with suppress(Refused, OSError):
        causes(workspace)


def _explained(digest: Digest, cause: str) -> str:
    return (
        f"The digest {digest.name} is paused. {cause} An admin can check its user and recipients "
        f'under Settings → Sending, and resume it there or with: orderlens resume "{digest.name}"'
    )


def scope_of(workspace: Workspace, digest: Digest) -> Scope:
    """Returns the clients whose figures the digest may hold."""
    with workspace.state.transaction():
        digests, limits = settings.load(workspace).digest, accounts.limits(accounts.load(workspace))
        digest_clients.record_new(workspace, digests, limits)
        return digest_clients.scope(workspace, digest)


def resume(workspace: Workspace, digest: Digest, scope: Scope) -> None:
    """Lets the digest hold these clients from now on, and takes off a pause set by hand."""

    def resumed(each: Digest) -> Digest:
        return each.model_copy(update={"paused": False}) if each.name == digest.name else each

    digest_clients.set_scope(workspace, digest, scope)
    settings.change_digests(workspace, lambda digests: list(map(resumed, digests)))


def _cause(digest: Digest, account: Account | None, allowed: Scope) -> str | None:
    if account is None:
        return f"There is no user {digest.user}."
    seen = Scope.of(account.clients)
    if allowed.covers(seen):
        return None
    if allowed == Scope():
        return (
            f"Its user {digest.user} was removed or may have changed since it was set up, and now "
            f"sees {seen}."
        )
    return f"It was set up for {allowed}, and its user {digest.user} now sees {seen}."
