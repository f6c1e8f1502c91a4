"""The pages, in the order of the navigation. The first opens the app."""

from pages import (
    cycle_time,
    data,
    discount_channels,
    interventions,
    order,
    overview,
    service_level,
    settings,
    stock,
)
from ui.view import Page
from warehouse.catalogue.dimensions import ORDER_FILTERS, STOCK_DIMENSIONS
from workspace.accounts import Role

PAGES = [
    Page("Overview", "overview", overview.render, ORDER_FILTERS, has_period=True),
    Page("Service level", "service-level", service_level.render, ORDER_FILTERS, has_period=True),
    Page("Cycle time", "cycle-time", cycle_time.render, ORDER_FILTERS, has_period=True),
    Page("Interventions", "interventions", interventions.render, ORDER_FILTERS, has_period=True),
    Page(
        "Discount channels",
        "discount-channels",
        discount_channels.render,
        ORDER_FILTERS,
        has_period=True,
    ),
    Page("Stock", "stock", stock.render, STOCK_DIMENSIONS),
    Page("Order", "order", order.render),
    Page("Data", "data", data.render, role=Role.MANAGER),
    Page("Settings", "settings", settings.render, role=Role.ADMIN),
]
