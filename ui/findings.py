"""Findings: what the reports show that is larger than chance, as sentences with a link.

The reports work out the sizes and z-scores. This module holds the bar that each must clear.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ui import drivers, splits, tables, words
from ui.view import Row, View, as_rows
from ui.words import safe
from warehouse.selection import Selection

MOST_FINDINGS = 7
# Dozens of comparisons are made at each look, so each has to be far beyond the usual two.
TOTAL_Z, SEGMENT_Z = 3.3, 4.0
SMALLEST_CHANGE_PTS = 1.0
FEWEST_ORDERS = 5


@dataclass(frozen=True)
class Finding:
    kind: str
    sentence: str
    page: str
    selection: Selection
    # Orders at stake. To be ranked, orders and money both become shares of all in the period.
    stake: float
    is_good: bool = False


def top(view: View) -> list[Finding]:
    orders = view.total("otif").get("orders") or view.total("cohorts").get("orders", 1)
    in_orders = [*slowdowns(view)[:3], *detours(view)[:1], *_open_orders(view)]
    found = [replace(each, stake=min(each.stake / orders, 1)) for each in in_orders]
    found += [*_service(view), *_by_hand(view), *_unmapped(view), *_stock(view.unfiltered())]
    return sorted(found, key=lambda finding: -finding.stake)[:MOST_FINDINGS]


def _service(view: View) -> Iterator[Finding]:
    change = view.total("otif_drivers") if view.before() else {}
    if "z_score" not in change:
        return
    measure = "OTIF" if change["measure"] == "otif" else "On time"

    def moved(row: Row) -> str:
        verb = "rose" if row["pct"] > row["previous_pct"] else "fell"
        return (
            f"**{verb} from {words.percent(row['previous_pct'])} to {words.percent(row['pct'])}**"
        )

    clear = [pair for pair in drivers.standing_out(view) if _is_clear(pair[1], SEGMENT_Z)]
    driver = max(clear, key=lambda pair: abs(pair[1]["stands_out_pts"]), default=None)
    if driver:
        dimension, row = driver
        name = safe(splits.name_of(view, dimension, row[dimension]))
        overall = (
            f" Overall it {moved(change).replace('*', '')}." if _is_clear(change, TOTAL_Z) else ""
        )
        yield Finding(
            "change",
            f"{measure} for {name} {moved(row)} against the period before, over "
            f"{words.count(row['orders'], 'order')}.{overall}",
            "service-level",
            view.selection.narrowed(**{dimension: [row[dimension]]}),
            max(abs(row["rate_effect_pts"]), abs(row["total_change_pts"])) / 100,
            row["z_score"] > 0,
        )
    elif _is_clear(change, TOTAL_Z):
        yield Finding(
            "change",
            f"{measure} {moved(change)} against the period before, over "
            f"{words.count(change['orders'], 'order')}.",
            "service-level",
            view.selection,
            abs(change["total_change_pts"]) / 100,
            change["z_score"] > 0,
        )


def _is_clear(row: Row, bar: float) -> bool:
    return bool(
        abs(row.get("z_score", 0)) >= bar
        and abs(row["pct"] - row["previous_pct"]) >= SMALLEST_CHANGE_PTS
    )


def slowdowns(view: View) -> list[Finding]:
    """A site answers for the legs within it, and a carrier for transport."""
    found = []
    inside = view.narrowed(to_stage=["picked", "packed", "shipped"])
    for part, dimension, word in [
        (inside, "site_id", "at"),
        (view.narrowed(to_stage=["delivered"]), "carrier", "by"),
    ]:
        for row in part.rows("slowdowns", dimension):
            value, name = row[dimension], safe(splits.name_of(view, dimension, row[dimension]))
            there = view.narrowed(**{dimension: [value]})
            waiting = there.narrowed(stage=[row["from_stage"]]).total("backlog").get("orders", 0)
            where = f" {word} {name}" * (value != "unknown")
            sentence = (
                f"{words.leg(row['from_stage'], row['to_stage'])}{where} "
                f"has taken **{words.times(row['times_as_long'])} as long** since "
                f"{words.day(row['since'])} ({words.duration(row['median_hrs'])}, was "
                f"{words.duration(row['previous_median_hrs'])}). "
            )
            verb = "is" if waiting == 1 else "are"
            sentence += f"{words.count(waiting, 'order')} {verb} waiting there now." * bool(waiting)
            found.append(Finding("change", sentence, "cycle-time", there.selection, row["orders"]))
    return sorted(found, key=lambda finding: -finding.stake)


def detours(view: View) -> list[Finding]:
    return [
        Finding(
            "pattern",
            f"Orders that pass through {safe(row['state'])} miss their promise "
            f"**{words.times(row['times_as_often'])} as often** as the others "
            f"({words.percent(row['missed_pct'])} of {row['orders']:,}, against "
            f"{words.percent(row['others_missed_pct'])}).",
            "interventions",
            view.selection,
            row["missed"],
        )
        for row in as_rows(view.frame("detours", limit=tables.SHOWN_ROWS))
        if row.get("z_score", 0) >= SEGMENT_Z and row.get("times_as_often", 0) >= 1.5
    ]


def _by_hand(view: View) -> Iterator[Finding]:
    change = view.total("touchless_change") if view.before() else {}
    if _is_clear(change, TOTAL_Z):
        yield Finding(
            "change",
            f"Touchless orders went **from {words.percent(change['previous_pct'])} to "
            f"{words.percent(change['pct'])}** against the period before.",
            "interventions",
            view.selection,
            abs(change["pct"] - change["previous_pct"]) / 100,
            change["z_score"] > 0,
        )


def _open_orders(view: View) -> Iterator[Finding]:
    # An overdue order needs chasing however long ago it was due.
    ever = view.within(None, None)
    overdue = ever.narrowed(outcome=["overdue"]).total("otif").get("overdue", 0)
    likely = view.total("outlook").get("likely_late", 0)
    parts = [f"**{words.count(overdue, 'order')}** overdue in all"] * bool(overdue)
    parts += [f"**{words.count(likely, 'pending order')}** more likely than not to miss"] * bool(
        likely
    )
    if parts:
        yield Finding(
            "to do",
            f"To chase: {', and '.join(parts)}.",
            "service-level",
            ever.selection,
            overdue + likely,
        )


def _unmapped(view: View) -> Iterator[Finding]:
    total = view.total("revenue")
    currency = total.get("currency")
    there = view.narrowed(currency=[currency or "unknown"])
    code = there.total("unmapped_codes")
    if code.get("orders", 0) >= FEWEST_ORDERS:
        worth = (
            f", worth {safe(words.money(code['revenue'], currency))}," if "revenue" in code else ""
        )
        yield Finding(
            "to do",
            f"The code **{safe(code['code'])}** is on "
            f"{words.count(code['orders'], 'order')}{worth} "
            f"since {words.day(code['first_used'])}, and no rule gives it a channel.",
            "discount-channels",
            view.selection,
            code["revenue"] / total["revenue"]
            if code.get("revenue") and total["revenue"]
            else code["orders"] / total["orders"],
        )


def _stock(view: View) -> Iterator[Finding]:
    total = view.total("stock_summary")
    # Against a quarter's demand, as orders are against a quarter's orders.
    demand = max(3 * total.get("demand_30d", 0), 1)
    if total.get("to_receive"):
        move = view.total("move")
        product = safe(move.get("product_name", move["variant_id"]))
        yield Finding(
            "to do",
            f"**{words.count(total['transfer_qty'], 'unit')} can be moved** to shops that "
            "are short, "
            f"starting with {move['quantity']:,} of {product} from "
            f"{safe(words.shop(move['from_shop_id']))} to "
            f"{safe(words.shop(move['to_shop_id']))}.",
            "stock",
            Selection(where={"list": ["move"]}),
            total["transfer_qty"] / demand,
        )
    if total.get("to_reorder"):
        worth = (
            f", with {words.money(total['restock_value'])} of sales at stake"
            if "restock_value" in total
            else ""
        )
        yield Finding(
            "to do",
            f"**{words.count(total['to_reorder'], 'stock position')}** should be reordered{worth}.",
            "stock",
            Selection(where={"list": ["reorder"]}),
            total.get("restock_qty", 0) / demand,
        )
