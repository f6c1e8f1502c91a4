"""Why the service level moved: the segment that stands out, and the picture."""

from collections.abc import Iterator

import streamlit as st

from ui import charts, filters, splits, tables, words
from ui.labels import label
from ui.view import Row, View, first_row

MOST_SEGMENTS, DRAWN = 60, 12
MAIN_DIMENSIONS = ("site_id", "carrier", "client_id", "service_level", "dest_region", "order_type")


def standing_out(view: View) -> Iterator[tuple[str, Row]]:
    """For each dimension, the segment that stands out most in the direction of the change."""
    if not view.before():
        return
    for dimension in MAIN_DIMENSIONS:
        if 1 < len(filters.values(view, dimension)) <= MOST_SEGMENTS:
            frame = view.frame("otif_drivers", dimension).dropna(subset="stands_out_pts")
            if len(frame) > 1:
                is_fall = frame["total_change_pts"].iloc[0] < 0
                yield dimension, first_row(frame.sort_values("stands_out_pts", ascending=is_fall))


def _telling_dimension(view: View) -> str | None:
    """The dimension that explains most of the change in service level."""
    return max(standing_out(view), key=lambda pair: abs(pair[1]["stands_out_pts"]), default=[None])[
        0
    ]


def show(view: View) -> None:
    telling = _telling_dimension(view)
    if not telling:
        return
    dimension = splits.heading("Why it moved", splits.available(view), "drivers_split", telling)
    frame = view.frame("otif_drivers", dimension)
    frame["effect"] = frame["rate_effect_pts"] + frame["mix_effect_pts"]
    change = round(frame["total_change_pts"].iloc[0], 1)
    # Rounded so that the two parts add up to the whole as it is shown.
    by_rates = round(frame["rate_effect_pts"].sum(), 1)
    st.write(
        f"Against the period before, {'OTIF' if frame['measure'].iloc[0] == 'otif' else 'on time'} "
        f"moved by **{change:+.1f} points**: {by_rates:+.1f} from doing "
        f"better or worse, and {change - by_rates:+.1f} from a shift in the mix by "
        f"{label(dimension).lower()}."
    )
    top = frame.sort_values("effect", key=abs, ascending=False).head(DRAWN)
    top = top.sort_values("effect", ascending=change < 0)
    names = [splits.name_of(view, dimension, value) for value in top[dimension]]
    rates = top["previous_pct"].map(words.percent) + " to " + top["pct"].map(words.percent)
    rates = rates.mask(top["previous_pct"].isna(), "new").mask(top["pct"].isna(), "gone")
    names = [f"{charts.cut(name, 16)}, {rate}" for name, rate in zip(names, rates, strict=True)]
    colours = (top["rate_effect_pts"] < 0).map({True: charts.BAD, False: charts.MAIN})
    chart = charts.ranking(
        names,
        top["rate_effect_pts"].tolist(),
        top["rate_effect_pts"].map("{:+.2f} points".format).tolist(),
        colours.tolist(),
        title="Points of the change",
    )
    chart.update_traces(showlegend=False, textposition="none")
    chart.add_bar(
        y=list(range(len(top))),
        x=top["mix_effect_pts"],
        orientation="h",
        name="Shift in the mix",
        marker_color=charts.MUTED,
        hovertemplate="%{x:+.2f} points",
        showlegend=True,
    )
    charts.show(
        chart.update_layout(barmode="relative", xaxis_autorange=True, height=130 + 30 * len(top)),
        "drivers",
    )
    note = "Orange did worse and blue better; the labels give each one's rate before and now."
    tables.downloads(view, view.query("otif_drivers", dimension).run, "otif_drivers", note)
