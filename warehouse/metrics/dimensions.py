"""What reports can be split and filtered by, in the order of the sidebar."""

from dataclasses import dataclass
from enum import Enum, auto

from warehouse.metrics.columns import CODE, TEXT, Column

# The marts that hold dimensions. These have a row for every order, or for every open one.
ORDERS, CHANNELS = "mart_order_dimensions", "mart_order_channels"
OPEN_ORDERS = "mart_open_dimensions"
# Where these have no row or no value, the dimension is unknown.
REASONS, PATHS, PRODUCTS = "mart_miss_reasons", "mart_paths", "mart_line_products"


class Level(Enum):
    """What a dimension describes, and what a row of a fact view is."""

    ORDER = auto()
    LINE = auto()
    EVENT = auto()
    # Only to filter by: an order has many steps.
    STEP = auto()
    PRODUCT = auto()
    POSITION = auto()


# The rows among which a filter looks for one that makes its order count.
ROWS_OF_ORDERS = {Level.LINE: "stg_lines", Level.EVENT: "mart_events"}
# What a row without a value has. As a filter's value, it also selects those.
UNKNOWN = "unknown"
PASSES_THROUGH = "passes_through"


@dataclass(frozen=True)
class Dimension(Column):
    # For one of orders, the mart that has it.
    source: str = ORDERS
    levels: frozenset[Level] = frozenset([Level.ORDER])
    # The dimension that has the names for its ids.
    named_by: str | None = None
    # Whether findings look for the segment that changed most in it.
    is_searched: bool = False
    # One that follows from how an order turned out cannot explain that.
    follows_outcome: bool = False
    # Whether it is one of the user's own columns.
    is_kept: bool = False
    # Whether users who are limited to clients see it on lines, whose product may be the host's.
    is_shared: bool = True
    # Whether it is the host's own view of a client, which no user who is limited to clients sees.
    is_internal: bool = False
    # Whether the sidebar offers it. If not, it is there only while the URL asks for it.
    is_offered: bool = True


OF_LINES, OF_STOCK = frozenset([Level.LINE]), frozenset([Level.POSITION])
OF_PRODUCTS = frozenset([Level.PRODUCT, Level.POSITION])

# fmt: off
DIMENSIONS = {dimension.name: dimension for dimension in [
    Dimension("client_id", TEXT, "Client", "Whose order it is", named_by="client_name", is_searched=True),
    Dimension("client_name", TEXT, "Client", "The client's name, or else its id"),
    Dimension("site_id", TEXT, "Site", "The warehouse or plant that ships", named_by="site_name", is_searched=True),
    Dimension("site_name", TEXT, "Site", "The site's name, or else its id"),
    Dimension("carrier", TEXT, "Carrier", "Who carries the order", is_searched=True),
    Dimension("company_id", TEXT, "Source system", "The shop or ERP that numbers the orders"),
    Dimension("client_segment", TEXT, "Client segment", "The client's segment, such as retail or pharma", is_internal=True),
    Dimension("client_tier", TEXT, "Client tier", "The client's tier, such as gold or silver", is_internal=True),
    Dimension("home_region", TEXT, "Client region", "Where the client is based"),
    Dimension("site_region", TEXT, "Site region", "Where the site is"),
    Dimension("site_type", TEXT, "Site type", "The kind of site, such as hub or cross-dock"),
    Dimension("service_level", TEXT, "Shipping service", "The service ordered, such as express or standard", is_searched=True),
    Dimension("order_type", TEXT, "Order type", "The kind of order, such as B2B or web", is_searched=True),
    Dimension("temp_class", TEXT, "Temperature class", "How the goods are kept, such as ambient or chilled"),
    Dimension("dest_region", TEXT, "Destination", "Where the order goes, or else its ship-to's region", is_searched=True),
    Dimension("consignee_country", TEXT, "Ship-to country", "The receiver's country"),
    Dimension("channel", TEXT, "Channel", "The one channel that the order's discount codes credit", CHANNELS),
    Dimension(PASSES_THROUGH, TEXT, "Passes through", "A step that the order has had. It filters, and cannot split", levels=frozenset([Level.STEP])),
    Dimension("outcome", CODE, "Outcome", "Whether the order was on time, late, overdue, early, pending, cancelled or unknown", follows_outcome=True),
    Dimension("promise_basis", CODE, "Judged on", "The promise that is judged: to ship, to deliver, or an SLA's", follows_outcome=True),
    Dimension("days_late_band", CODE, "How late", "The days by which a late or overdue order missed its promise, in bands, or that it was early", "mart_service", follows_outcome=True),
    Dimension("miss_reason", TEXT, "Reason", "Why the order missed: as given by hand, else by its file, else by a rule", REASONS, follows_outcome=True),
    Dimension("party", CODE, "Party", "Whose the reason is: us, client, carrier, supplier or other", REASONS, follows_outcome=True),
    Dimension("path_id", TEXT, "Path", "A short name for the order's path, which stays the same between refreshes", PATHS, named_by="path", follows_outcome=True, is_offered=False),
    Dimension("path", TEXT, "Path", "The order's steps in their order, without notes", PATHS, follows_outcome=True),

    Dimension("organization_id", TEXT, "Organization", "Whose stock it is", levels=OF_STOCK),
    Dimension("shop_id", TEXT, "Shop", "The shop or warehouse that holds the stock", levels=OF_STOCK),
    Dimension("category_id", TEXT, "Category", "The product's category", levels=OF_PRODUCTS),
    Dimension("brand_id", TEXT, "Brand", "The product's brand", levels=OF_PRODUCTS, is_shared=False),
    Dimension("supplier_id", TEXT, "Supplier", "Who the product is bought from", levels=OF_PRODUCTS, is_shared=False),
    Dimension("variant_id", TEXT, "SKU", "The product's SKU", levels=OF_LINES | OF_STOCK, named_by="product_name"),
    Dimension("product_name", TEXT, "Product", "The product's name", levels=frozenset([Level.PRODUCT])),
]}
# For inbound orders, these take the place of the ones above.
INBOUND_DIMENSIONS = {dimension.name: dimension for dimension in [
    Dimension("supplier_id", TEXT, "Supplier", "Who the order was placed with", is_searched=True),
    Dimension("site_id", TEXT, "Site", "The warehouse or shop that receives", named_by="site_name", is_searched=True),
]}
# fmt: on

# In every model, these columns are empty for users who are limited to clients. `source_system` is
# mostly the name of a file, which may name other clients.
INTERNAL_COLUMNS = {
    "source_system",
    "customer_key",
    "partner",
    "commission_pct",
    *(name for name in DIMENSIONS if DIMENSIONS[name].is_internal),
}
# Clients, sites, products and paths are chosen by id, and only shown by name.
NAMES = {each.named_by for each in DIMENSIONS.values() if each.named_by}
