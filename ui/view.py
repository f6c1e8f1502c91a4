"""What a page is, and what it is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from streamlit.navigation.page import StreamlitPage

from analysis.figures import Figures
from ui.user import User
from workspace.accounts import Role


@dataclass(frozen=True)
class View:
    user: User
    # For the period and the filters in the sidebar.
    figures: Figures
    # To each page, by its path.
    links: dict[str, StreamlitPage]

    def narrowed(self, **where: Sequence[str]) -> "View":
        return replace(self, figures=self.figures.narrowed(**where))


@dataclass(frozen=True)
class Page:
    title: str
    path: str
    render: Callable[[View], None]
    # The dimensions that its sidebar offers, and whether it offers a period.
    filters: tuple[str, ...] = ()
    has_period: bool = False
    role: Role = Role.VIEWER
