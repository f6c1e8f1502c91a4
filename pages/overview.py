"""How are we doing, and what needs me today?"""

import streamlit as st

from pages import service_level
from ui import cards, filters, findings, words
from ui.cards import Card
from ui.view import View

BADGES = {
    "change": ":red-badge[Change]",
    "pattern": ":violet-badge[Pattern]",
    "to do": ":orange-badge[To do]",
}


def render(view: View) -> None:
    headlines = _headlines(view)
    if not headlines:
        cards.nothing_selected(
            view,
            "cohorts",
            "There is nothing to show yet. Start with any export of **orders**, an **order "
            "history**, or a **stock count** with **sales**.",
        )
        return
    found = findings.top(view)
    if service := view.total("otif"):
        cards.answer(service_level.sentence(service, view.total_before("otif")))
    cards.row(*headlines)
    st.subheader("What needs you", anchor=False)
    if not found:
        st.write("Nothing stands out: no change is larger than chance, and no list is waiting.")
    titles = {path: link.title for path, link in view.links.items()}
    for finding in found:
        with st.container(border=True):
            kind, text, link = st.columns([1.1, 8, 2.3], vertical_alignment="center")
            kind.markdown(":green-badge[Better]" if finding.is_good else BADGES[finding.kind])
            text.markdown(finding.sentence)
            link.page_link(
                view.links[finding.page],
                label=titles[finding.page],
                icon=":material/arrow_forward:",
                query_params=filters.address_of(finding.selection),
            )
    if found:
        st.caption("Ranked by the share of orders or money at stake.")


def _headlines(view: View) -> list[Card]:
    """One card from each area that has data."""
    found = []
    service = view.total("otif")
    if service:
        rate = service_level.headline_rate(service)
        note = cards.rests_on(service, service_level.RATES[rate][0])
        found.append(Card(rate, service, view.total_before("otif"), note))
    cycle = view.total("cycle_time")
    for column, orders, title in [
        ("median_hrs", "shipped_orders", "Time to ship"),
        ("median_delivery_hrs", "delivered_orders", "Time to deliver"),
    ]:
        if column in cycle:
            note = f"Median {cards.rests_on(cycle, orders)}"
            found.append(Card(column, cycle, view.total_before("cycle_time"), note, "lower", title))
            break
    hands = view.total("interventions")
    if "touchless_pct" in hands:
        note = cards.rests_on(hands, "orders")
        found.append(
            Card(
                "touchless_pct", hands, view.total_before("interventions"), note, title="Touchless"
            )
        )
    elif hands:
        found.append(
            Card(
                "events",
                hands,
                view.total_before("interventions"),
                "In the order history",
                "neither",
            )
        )
    money = view.total("revenue")
    if money.get("coded_orders") and "coded_revenue_pct" in money:
        before = view.narrowed(currency=[money.get("currency", "unknown")]).total_before("revenue")
        note = f"of {words.safe(words.money(money['revenue'], money.get('currency')))}"
        found.append(Card("coded_revenue_pct", money, before, note, "neither", "With a code"))
    if stock := view.unfiltered().total("stock_summary"):
        note = cards.rests_on(stock, "positions", "position")
        found.append(Card("stocked_out", stock, {}, note, title="Out of stock"))
    return found
