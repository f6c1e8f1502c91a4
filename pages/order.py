"""One order: its promise, outcome, lines, codes and history."""

from dataclasses import replace

import streamlit as st

from analysis import directions, links, terms
from analysis import order as one_order
from analysis.query_context import QueryContext
from analysis.sheets import Sheet
from ui.core import markdown, url_state
from ui.core.markdown import safe
from ui.core.view import View
from ui.editors import annotation_editor
from ui.widgets import cards, choices, small_print, tables
from workspace.directions import Direction


def render(view: View) -> None:
    view = replace(view, context=view.context.unfiltered())
    number = _number(view)
    if number is None:
        return
    view = view.narrowed(order_id=[number])
    companies = [row["company_id"] for row in view.context.rows("order_summary")]
    company = companies[0]
    if len(companies) > 1:
        company = choices.from_list("company", "Source system", companies, str)
    view = view.narrowed(company_id=[company])
    _summary(view)
    _notes(view)
    for report, (title, columns) in one_order.PARTS.items():
        if _has_part(view.context, report):
            st.subheader(title, anchor=False)
            sheet = Sheet(f"{title} of order {number}", view.context.query(report), columns)
            tables.show(view, sheet, report)


def _has_part(context: QueryContext, report: str) -> bool:
    rows = context.rows(report, limit=tables.SHOWN_ROWS) if context.can_read(report) else []
    # One receipt without a time to put away would only repeat the day received.
    if report == "receipts" and len(rows) == 1:
        return "put_away_at" in rows[0]
    return bool(rows)


def _number(view: View) -> str | None:
    """The number of the order that is asked for, if there is one."""
    typed = url_state.get("order")
    widget = url_state.showing(
        "order", typed, lambda text: {"order": text.strip(), "company": None}
    )
    st.text_input("Order number", width=360, **widget)
    if not typed:
        st.info("Type an order number, or tick an order in a list on any page.")
        return None
    number, alike = one_order.look_up(view.context, typed)
    others = set(directions.seen(view.context)) - {view.context.direction}
    noun = f"{view.context.direction} order" if others else "order"
    if alike:
        st.write(f"No {noun} has just the number {safe(typed)}. Is it one of these?")
        with st.container(horizontal=True):
            for each in alike:
                url_state.button(safe(each), {"order": each})
    elif number is None:
        st.info(f"There is no {noun} {safe(typed)}, and no number has that in it.")
    if number is None:
        for direction in others:
            _offer(view, direction, typed)
    return number


def _offer(view: View, direction: Direction, typed: str) -> None:
    """Links to the other direction's order of that number, if there is one."""
    if number := one_order.look_up(view.context.facing(direction), typed)[0]:
        link = links.Link("order", opened={"order": number}, direction=direction)
        st.page_link(
            view.links[link.page],
            label=f"Open the {direction} order {safe(number)}",
            icon=":material/arrow_forward:",
            query_params=link.parameters,
        )


def _summary(view: View) -> None:
    order = view.context.total("order_summary")
    cards.answer(one_order.verdict(view.context, order))
    details = one_order.details(view.context, order)
    st.markdown(" · ".join(f"{safe(label)}: **{safe(value)}**" for label, value in details))
    stages = one_order.stages(view.context, order)
    if not stages:
        return
    for place, stage in zip(st.columns(len(stages)), stages, strict=True):
        with place.container(border=True, height="stretch", gap="xsmall"):
            st.caption(stage.name)
            st.markdown(f"**{stage.reached}**")
            if stage.promised:
                st.caption(safe(stage.promised))
                st.markdown(f":{'red' if stage.is_missed else 'gray'}-badge[{stage.outcome}]")
    small_print.show("", terms.of_order(view.context, order))


def _notes(view: View) -> None:
    context, order = view.context, view.context.total("order_summary")
    sentences = [
        *one_order.annotation_sentences(order),
        one_order.where_the_time_went(context, order),
    ]
    st.markdown(" ".join(map(markdown.of, sentences)))
    annotation_editor.of_one(view, order)
    if context.total("notes"):
        st.subheader("Notes", anchor=False)
        title = f"Notes on order {order['order_id']}"
        sheet = Sheet(title, context.query("notes"), one_order.NOTE_COLUMNS)
        tables.show(view, sheet, "notes")
        annotation_editor.removing_notes(view, order)
