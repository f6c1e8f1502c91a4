"""Finders of how service stands and where the misses are, whether or not anything changed."""

from collections.abc import Iterator

from analysis import cards, order_lists, scope, segments, service, words
from analysis.findings.finding import Finding, FindingKind
from analysis.query_context import QueryContext, Row
from analysis.words import Strong
from warehouse.metrics import MEASURES
from warehouse.metrics.dimensions import Level


def below_target(context: QueryContext) -> Iterator[Finding]:
    total = context.total("otif")
    if not total or (rate := service.leading_rate(total)) not in total:
        return
    if scope.filters_outcomes(context):
        return
    target = service.target(rate, total)
    if (gap := target - total[rate]) < service.SMALLEST_GAP_PTS:
        return
    misses = order_lists.of_misses(total)
    sentence = [
        f"{MEASURES[rate].label} is ",
        Strong(f"{gap:.1f} points below its target"),
        f" of {words.percent(target)}: {total[misses]:,} {cards.rests_on(rate, total)} missed.",
    ]
    link = order_lists.link(context, misses, {})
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
