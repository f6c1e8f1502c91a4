"""Who is looking, and what they may do."""

from dataclasses import dataclass

from workspace import sign_in
from workspace.accounts import Account, Role
from workspace.home import Workspace


@dataclass(frozen=True)
class User:
    workspace: Workspace
    account: Account

    @property
    def name(self) -> str:
        return self.account.name

    @property
    def is_limited(self) -> bool:
        """Whether they see only some clients."""
        return bool(self.account.clients)

    def may(self, role: Role) -> bool:
        """Whether the user has this role, which decides what is shown.

        Before anything is done, `require` asks again.
        """
        return self.account.may(role)

    def require(self, role: Role) -> Account:
        return sign_in.require(self.workspace, self.account, role)
