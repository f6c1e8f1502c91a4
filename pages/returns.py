"""How much comes back, of which products, and why?"""

from analysis import returns
from analysis.findings.returns import often_returned
from analysis.sheets import Sheet
from ui.core.url_state import Changes
from ui.core.view import Tab, View
from ui.widgets import cards, charts, choices, clicked, downloads, tables
from warehouse import catalogue

NEEDS = (
    "Add **returns** with an order number and, if you have them, a product, the units, a date and "
    "a reason. Negative lines in a file of orders are returns too."
)
FIGURES = ("returned_units", "return_rate_pct", "returned_orders")
LIST_COLUMNS = (
    *("return_date", "order_id", "return_id", "variant_id", "product_name", "quantity"),
    *("return_reason", "refunded_amount", "currency"),
)
# What returns are ranked by, with the columns that name a row.
RANKED = {"variant_id": ("variant_id", "product_name"), "return_reason": ("return_reason",)}


def render(view: View) -> None:
    context = view.context
    if not (context.has_any("return_list") and returns.has_returns(context)):
        cards.nothing_selected(view, "return_list", NEEDS)
        return
    cards.headline(returns.headline(context))
    cards.alerts(often_returned(context), ":material/undo:")
    tabs = [
        Tab("trend", "Trend", _trend, bool(context.over_time("return_rates", "month"))),
        Tab("breakdown", "Breakdown", _breakdown, bool(_splits(view))),
        Tab("list", "Returns", _list),
    ]
    choices.tabs(view, tabs)


def _splits(view: View) -> dict[str, str]:
    titles = {"variant_id": "By product", "return_reason": "By reason"}
    return {name: title for name, title in titles.items() if returns.knows(view.context, name)}


def _to_list(**chosen: str | list[str]) -> Changes:
    return {"tab": "list", **chosen}


def _trend(view: View) -> None:
    grain = choices.grain(view.context.selection)
    chart = charts.over_time(returns.trend(view.context, grain))
    charts.clickable(chart, "returns_trend", lambda bar: _to_list(grain=grain, point=bar["x"][:10]))
    sheet = Sheet(f"Returns by {grain}", view.context.query("return_rates", grain))
    note = "By the day of the order. Click a bar for its returns. Pale bars are not complete yet."
    downloads.show(view, sheet, f"returns_by_{grain}", note)


def _breakdown(view: View) -> None:
    splits = _splits(view)
    dimension = choices.pills("by", "By", splits) if len(splits) > 1 else next(iter(splits))
    ranking = returns.ranking(view.context, dimension)
    charts.clickable_bars(ranking, "returns_by", lambda key: _to_list(bar=[dimension, key]))
    columns = (*RANKED[dimension], *FIGURES, *(["units_sent"] if dimension == "variant_id" else []))
    title = f"Returns by {catalogue.label(dimension)}"
    tick = tables.Tick(
        "Tick a row for its returns.", lambda row: _to_list(bar=[dimension, row[dimension]])
    )
    sheet = Sheet(title, returns.by(view.context, dimension), columns)
    tables.show(view, sheet, f"returns_by_{dimension}", tick)


def _list(view: View) -> None:
    """Lists the returns, or those of the bar that was clicked."""
    context, names = clicked.period(view.context)
    for dimension, value in clicked.segment(clicked.pairs(), RANKED).items():
        narrow = context.narrowed if dimension == "variant_id" else context.by_own
        context = narrow(**{dimension: [value]})
        names.append(f"{catalogue.label(dimension)}: {value}")
    clicked.show(names)
    sheet = Sheet("Returns", context.query("return_list"), LIST_COLUMNS)
    tables.show(view, sheet, "return_list", tables.OPENS_ORDER)
