"""The controls for the user's own amounts: offering one, and saying how it counts."""

from functools import partial

import streamlit as st

from analysis import column_meanings
from etl.store.records import Per, Summed
from ui.core.markdown import safe
from ui.uploads.options import SCALES
from ui.uploads.upload import Control, Upload
from ui.widgets import choices

READINGS = {
    Per.ORDER: "Once for each order",
    Per.LINE: "Once for each line",
    Per.ROW: "On every row",
}
MOST_OFFERED = 6


def controls(upload: Upload) -> list[Control]:
    preview = upload.preview
    found = [partial(_offer, upload)] if preview.could_sum else []
    found += [partial(_counting, upload, *each) for each in preview.import_config.amounts.items()]
    return [Control(upload.shows_columns, draw) for draw in found]


def _offer(upload: Upload) -> None:
    shown = upload.preview.import_config
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(
            ":blue-badge[Unused amounts] To total one by month, client or anything else:",
            width="content",
        )
        for column in upload.preview.could_sum[:MOST_OFFERED]:
            st.button(
                f"Add up {safe(column)}",
                key=f"sum_{upload.preview.header.index(column)}_{upload.key}",
                on_click=column_meanings.choose,
                args=(upload.asked, shown, column, (column_meanings.SUMMED,)),
            )


def _counting(upload: Upload, column: str, shown: Summed) -> None:
    def change(part: str, value: object) -> None:
        asked = upload.asked.summed.get(column) or Summed()
        upload.asked.summed[column] = asked.model_copy(update={part: value})

    place, known = upload.preview.header.index(column), upload.preview.stored_amounts
    with st.container(horizontal=True):
        st.selectbox(
            f"“{safe(column)}” counts",
            READINGS,
            index=None,
            format_func=READINGS.__getitem__,
            placeholder="As the rows show",
            width=260,
            **upload.widget(f"sum_per_{place}", shown.per, partial(change, "per")),
        )
        st.selectbox(
            "It is",
            list(dict.fromkeys([*SCALES, shown.factor])),
            format_func=lambda each: SCALES.get(each, f"Multiplied by {each:g}"),
            width=180,
            **upload.widget(f"sum_scale_{place}", shown.factor, partial(change, "factor")),
        )
        if upload.has_needed(f"sum_name_{place}", bool(known) and shown.name not in known):
            # A carrier's invoice has its own word for the freight that the orders have too.
            names = choices.distinct({"": "A new amount"} | known)
            chosen = shown.name if shown.name in known else ""
            st.selectbox(
                "It belongs to",
                names,
                format_func=names.__getitem__,
                width=260,
                **upload.widget(f"sum_name_{place}", chosen, partial(change, "name")),
            )
