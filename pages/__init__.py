"""The pages, in the order of the navigation. The first opens the app."""

from collections.abc import Callable

from analysis import scope, service
from analysis.query_context import QueryContext
from pages import (
    cycle_time,
    data,
    discount_channels,
    interventions,
    order,
    overview,
    returns,
    service_level,
    settings,
    stock,
    today,
)
from ui.core.view import Page
from warehouse.metrics.dimensions import Level
from workspace.accounts import Role
from workspace.directions import Direction


def _any_of(*reports: str) -> Callable[[QueryContext], bool]:
    return lambda context: any(map(context.has_any, reports))


PAGES = [
    Page(
        "Overview",
        "overview",
        overview.render,
        Level.ORDER,
        has_times=True,
        compared=scope.COMPARED,
        follows_orders=True,
    ),
    Page(
        "Today",
        "today",
        today.render,
        Level.ORDER,
        _any_of("workload", "outlook"),
        today.NEEDS[Direction.OUTBOUND],
        is_about_now=True,
        has_directions=True,
    ),
    Page(
        "Service level",
        "service-level",
        service_level.render,
        Level.ORDER,
        service.has_data,
        service_level.NEEDS[Direction.OUTBOUND],
        compared=("otif",),
        has_directions=True,
    ),
    Page(
        "Cycle time",
        "cycle-time",
        cycle_time.render,
        Level.ORDER,
        _any_of("stages", "backlog", "steps", "receiving"),
        cycle_time.NEEDS[Direction.OUTBOUND],
        compared=("cycle_time", "receiving"),
        has_times=True,
        has_directions=True,
    ),
    Page(
        "Interventions",
        "interventions",
        interventions.render,
        Level.ORDER,
        _any_of("interventions"),
        interventions.NEEDS,
        compared=("interventions",),
        has_times=True,
    ),
    Page(
        "Discount channels",
        "discount-channels",
        discount_channels.render,
        Level.ORDER,
        _any_of("order_codes"),
        discount_channels.NEEDS,
        compared=("revenue",),
    ),
    Page(
        "Returns",
        "returns",
        returns.render,
        Level.ORDER,
        _any_of("return_list"),
        returns.NEEDS,
        has_times=True,
    ),
    Page("Stock", "stock", stock.render, Level.POSITION, _any_of("stock"), stock.NEEDS),
    Page("Order", "order", order.render, has_directions=True),
    Page("Data", "data", data.render, role=Role.MANAGER),
    Page("Settings", "settings", settings.render, role=Role.ADMIN),
]
