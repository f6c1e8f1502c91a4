"""Finders of changes and patterns that are larger than chance."""

from collections.abc import Iterator

from analysis import drivers, interventions, scope, segments, words
from analysis.findings.finding import Finding, FindingKind, share_of_orders
from analysis.links import Link
from analysis.query_context import QueryContext, Row
from analysis.words import Strong
from warehouse.metrics.dimensions import UNKNOWN
from workspace.directions import Direction
from workspace.plurals import counted

# Dozens of comparisons are made at each look, so each has to be far beyond the usual two.
TOTAL_Z, SEGMENT_Z = 3.3, 4.0
SMALLEST_CHANGE_PTS = 1.0
SMALLEST_RATIO = 1.5
# A page's list is as long, so one query serves both.
MOST_DETOURS = 500
# Who answers for the legs that end in these stages, and the word before their name.
ANSWERABLE = {
    Direction.OUTBOUND: [
        (["picked", "packed", "shipped"], "site_id", "at"),
        (["delivered"], "carrier", "by"),
    ],
    Direction.INBOUND: [(["shipped", "delivered"], "supplier_id", "for")],
}


def service_level(context: QueryContext) -> Iterator[Finding]:
    """Finds a clear change in service: in the segment that stands out most, else in total."""
    total = context.total("otif_drivers") if context.before() else {}
    if "z_score" not in total:
        return
    measure = "OTIF" if total["measure"] == "otif" else "On time"
    clear = [
        (name, row) for name, row in drivers.standing_out(context) if _is_clear(row, SEGMENT_Z)
    ]
    if clear:
        dimension, row = max(clear, key=lambda pair: abs(pair[1]["stands_out_pts"]))
        subject = f"{measure} for {segments.in_a_sentence(context, dimension, row[dimension])} "
        about, behind = (
            f"{dimension}={row[dimension]}",
            context.narrowed(**{dimension: [row[dimension]]}),
        )
    elif _is_clear(total, TOTAL_Z):
        row, subject, about, behind = total, f"{measure} ", "total", context
    else:
        return
    sentence = [
        subject,
        Strong(_moved(row)),
        f" against {scope.period_before(context)}, over {counted(row['orders'], 'order')}.",
    ]
    if clear and _is_clear(total, TOTAL_Z):
        sentence.append(f" Overall it {_moved(total)}.")
    yield Finding(
        f"service_{_direction(row)}:{about}",
        FindingKind.CHANGE,
        sentence,
        row,
        Link("service-level", behind.selection, direction=context.direction),
        stake=max(abs(row["rate_effect_pts"]), abs(row["total_change_pts"])) / 100,
        is_good=row["z_score"] > 0,
    )


def _is_clear(row: Row, bar: float) -> bool:
    return bool(
        abs(row.get("z_score", 0)) >= bar
        and abs(row["pct"] - row["previous_pct"]) >= SMALLEST_CHANGE_PTS
    )


def _direction(row: Row) -> str:
    return "rose" if row["pct"] > row["previous_pct"] else "fell"


def _from_to(row: Row) -> str:
    return f"from {words.percent(row['previous_pct'])} to {words.percent(row['pct'])}"


def _moved(row: Row) -> str:
    return f"{_direction(row)} {_from_to(row)}"


def touchless_share(context: QueryContext) -> Iterator[Finding]:
    row = context.total("touchless_change") if context.before() else {}
    if _is_clear(row, TOTAL_Z):
        yield Finding(
            f"touchless_{_direction(row)}",
            FindingKind.CHANGE,
            [
                "Touchless orders went ",
                Strong(_from_to(row)),
                f" against {scope.period_before(context)}.",
                *interventions.step_behind(row),
            ],
            row,
            Link("interventions", context.selection),
            stake=abs(row["pct"] - row["previous_pct"]) / 100,
            is_good=row["z_score"] > 0,
        )


def slowdowns(context: QueryContext) -> list[Finding]:
    """Finds the legs that have become slower."""
    found = [
        _slowdown(context, row, dimension, preposition)
        for stages, dimension, preposition in ANSWERABLE[context.direction]
        for row in context.narrowed(to_stage=stages).rows("slowdowns", dimension)
    ]
    return sorted(found, key=lambda finding: -finding.figures["orders"])


def _slowdown(context: QueryContext, row: Row, dimension: str, preposition: str) -> Finding:
    value, subject = row[dimension], words.leg(row["from_stage"], row["to_stage"])
    if value != UNKNOWN:
        subject += f" {preposition} {segments.name_of(context, dimension, value)}"
    sentence = [
        f"{subject} has taken ",
        Strong(f"{words.times(row['times_as_long'])} as long"),
        f" since {words.day(row['since'])} ({words.time_in(row, 'median_hrs')}, was "
        f"{words.time_in(row, 'previous_median_hrs')}).",
    ]
    there = context.narrowed(**{dimension: [value]})
    if waiting := there.narrowed(stage=[row["from_stage"]]).total("backlog").get("orders"):
        verb = "is" if waiting == 1 else "are"
        sentence.append(f" {counted(waiting, 'order')} {verb} waiting there now.")
    return Finding(
        f"slowdown:{row['from_stage']}-{row['to_stage']}:{dimension}={value}",
        FindingKind.CHANGE,
        sentence,
        row,
        Link("cycle-time", there.selection, {"tab": "stages"}, context.direction),
        share_of_orders(context, row["orders"]),
    )


def detours(context: QueryContext) -> Iterator[Finding]:
    for row in context.rows("detours", limit=MOST_DETOURS):
        if row.get("z_score", 0) >= SEGMENT_Z and row.get("times_as_often", 0) >= SMALLEST_RATIO:
            sentence = [
                f"Orders that pass through {row['state']} miss their promise ",
                Strong(f"{words.times(row['times_as_often'])} as often"),
                f" as the others ({words.percent(row['missed_pct'])} of {row['orders']:,}, against "
                f"{words.percent(row['others_missed_pct'])}).",
            ]
            link = Link(
                "interventions", context.selection, {"tab": "detours", "pick": row["state"]}
            )
            stake = share_of_orders(context, row["missed"])
            yield Finding(f"detour:{row['state']}", FindingKind.PATTERN, sentence, row, link, stake)
