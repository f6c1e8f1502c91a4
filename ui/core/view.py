"""What a page is, and what it is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from streamlit.navigation.page import StreamlitPage

from analysis.query_context import QueryContext
from ui.core.user import User
from warehouse.metrics.dimensions import Level
from workspace.accounts import Role


@dataclass(frozen=True)
class View:
    user: User
    # For the period and the filters in the sidebar.
    context: QueryContext
    # To each page, by its path.
    links: dict[str, StreamlitPage]
    # The pages that are left out of the navigation, as they have nothing to show.
    without_data: Sequence["Page"] = ()

    def narrowed(self, /, **where: Sequence[str]) -> "View":
        return replace(self, context=self.context.narrowed(**where))


@dataclass(frozen=True)
class Page:
    title: str
    path: str
    render: Callable[[View], None]
    # Orders have a period and filters in the sidebar, and stock positions only filters.
    about: Level | None = None
    # It is in the navigation only while this holds in some direction, whatever is selected.
    has_data: Callable[[QueryContext], bool] = lambda _: True
    # What would fill it, as Markdown.
    needs: str = ""
    role: Role = Role.VIEWER
    # Then it has the filters for orders, and no period.
    is_about_now: bool = False
    # Whether it shows durations, and so has the switch for working hours.
    has_times: bool = False
    # The reports whose figures its cards compare with the period before.
    compared: tuple[str, ...] = ()
    # Whether it shows either direction, and so has the switch where there are both.
    has_directions: bool = False
    # Without the switch it is about outbound orders, or with this about inbound if all are.
    follows_orders: bool = False

    @property
    def has_period(self) -> bool:
        return self.about is Level.ORDER and not self.is_about_now


@dataclass(frozen=True)
class Tab:
    # As the URL has it.
    name: str
    title: str
    render: Callable[[View], None]
    has_data: bool = True
