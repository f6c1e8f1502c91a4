"""Finders of how service stands and where the misses are, whether or not anything changed."""

from collections.abc import Iterator

from analysis import cards, order_lists, segments, service, targets, words
from analysis.findings.finding import Finding, FindingKind
from analysis.query_context import QueryContext, Row
from analysis.words import Strong
from warehouse.metrics import MEASURES
from warehouse.metrics.dimensions import Level


def below_target(context: QueryContext) -> Iterator[Finding]:
    total = context.total("otif")
    if not total or (rate := service.leading_rate(total)) not in total:
        return
    aims, misses = targets.of(context, rate), order_lists.of_misses(total)
    label = MEASURES[rate].label
    if aims.common is not None and targets.is_below(total[rate], aims.common):
        gap, link = aims.common - total[rate], order_lists.link(context, misses, {})
        missed = f"{total[misses]:,} {cards.rests_on(rate, total)} missed"
        sentence = [
            f"{label} is ",
            Strong(f"{targets.points_from(total[rate], aims.common)} below its target"),
            f" of {targets.written(aims.common)}: {missed}.",
        ]
    elif aims.common is None and aims.below:
        worst = aims.below[0]
        aim = aims.by_client[worst["client_id"]]
        gap = aim - worst[rate]
        link = order_lists.link(context, misses, {"client_id": worst["client_id"]})
        furthest = "That is" if len(aims.below) == 1 else "The furthest is"
        sentence = [
            f"{label}: ",
            Strong(aims.standing),
            f". {furthest} {worst['client_name']}, at {words.percent(worst[rate])} against "
            f"{words.percent(aim)}.",
        ]
    else:
        return
    yield Finding("below_target", FindingKind.BELOW_TARGET, sentence, total, link, gap / 100)


def hot_spots(context: QueryContext) -> Iterator[Finding]:
    total = context.total("otif")
    if total and total[order_lists.of_misses(total)]:
        for row in context.rows("hotspots"):
            yield _hot_spot(context, row, total)


def _hot_spot(context: QueryContext, row: Row, total: Row) -> Finding:
    segment = {row["dimension"]: row["value"]}
    if "second_dimension" in row:
        segment[row["second_dimension"]] = row["second_value"]
    is_otif = total["leading_measure"] == "otif"
    is_of_orders = Level.ORDER in context.gateway.dimensions[row["dimension"]].levels
    whose, others = ("", "the rest") if is_of_orders else (" with such a line", "others as large")
    sentence = [
        Strong(" with ".join(segments.described(context, *each) for each in segment.items())),
        f". {row['missed']:,} of {row['orders']:,} orders{whose} were "
        f"{'not OTIF' if is_otif else 'not on time'} ({words.percent(row['missed_pct'])}, against "
        f"{words.percent(row['others_missed_pct'])} of {others}). Mending that would gain "
        f"{row['gain_pts']:.1f} points.",
    ]
    return Finding(
        "hot_spot:" + "&".join(f"{name}={value}" for name, value in sorted(segment.items())),
        FindingKind.HOT_SPOT,
        sentence,
        row,
        order_lists.link(context, order_lists.of_misses(total), segment),
        row["gain_pts"] / 100,
    )
