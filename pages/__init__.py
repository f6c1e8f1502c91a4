"""The pages, in the order of the navigation. The first opens the app."""

from analysis import scope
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
        ("workload", "outlook"),
        is_about_now=True,
        has_directions=True,
    ),
    Page(
        "Service level",
        "service-level",
        service_level.render,
        Level.ORDER,
        ("placed",),
        compared=("otif",),
        has_directions=True,
    ),
    Page(
        "Cycle time",
        "cycle-time",
        cycle_time.render,
        Level.ORDER,
        ("stages", "backlog", "steps", "receiving"),
        compared=("cycle_time", "receiving"),
        has_times=True,
        has_directions=True,
    ),
    Page(
        "Interventions",
        "interventions",
        interventions.render,
        Level.ORDER,
        ("interventions",),
        compared=("interventions",),
        has_times=True,
    ),
    Page(
        "Discount channels",
        "discount-channels",
        discount_channels.render,
        Level.ORDER,
        ("order_codes",),
        compared=("revenue",),
    ),
    Page(
        "Returns",
        "returns",
        returns.render,
        Level.ORDER,
        ("return_list",),
        has_times=True,
        is_hidden_without_data=True,
    ),
    Page("Stock", "stock", stock.render, Level.POSITION, ("stock",)),
    Page("Order", "order", order.render, reports=("order_numbers",), has_directions=True),
    Page("Data", "data", data.render, role=Role.MANAGER),
    Page("Settings", "settings", settings.render, role=Role.ADMIN),
]
