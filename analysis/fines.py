"""The fines to expect, those that were charged, and those at stake on open orders."""

from dataclasses import replace

from analysis import cards, words
from analysis.cards import Card, Headline
from analysis.query_context import Query, QueryContext, Row
from analysis.words import Sentence, Strong
from workspace.plurals import counted

# For each list: its title, and the condition on the report's rows.
LISTS = {
    "dispute": ("To dispute", "to_dispute > 0"),
    "unchecked": ("Not checked", "expected_fine is null"),
    "all": ("All", "true"),
}
# For each amount, the measure that counts its orders.
AMOUNTS = {
    "expected_fine": "fined_orders",
    "charged": "charged_orders",
    "to_dispute": "disputed_orders",
}


def are_known(context: QueryContext) -> bool:
    """Whether this user may see fines, and any is set or was charged."""
    return context.gateway.has_fines or context.gateway.has_charges


def totals(context: QueryContext) -> list[Row]:
    """A row for each currency."""
    return context.rows("fine_totals") if are_known(context) else []


def outside_period(context: QueryContext) -> list[Row]:
    """For each currency, what the period leaves out. A charge can come months after its order."""
    if not context.gateway.has_charges:
        return []
    inside = {row.get("currency"): row for row in totals(context)}
    return [
        {"currency": row.get("currency")}
        | {
            name: row.get(name, 0) - inside.get(row.get("currency"), {}).get(name, 0)
            for name in ("to_dispute", "disputed_orders", "charged_orders")
        }
        for row in totals(context.within(None, None))
    ]


def count(rows: list[Row], name: str) -> int:
    return sum(row[name] for row in rows)


def in_words(rows: list[Row], name: str) -> str:
    """Writes an amount in each currency that has any, as in `120.00 EUR and 30.00 GBP`."""
    return " and ".join(
        words.money(row[name], row.get("currency"), is_exact=True) for row in _having(rows, name)
    )


def _having(rows: list[Row], name: str) -> list[Row]:
    """The currencies that have some of an amount, or else one in which it is zero."""
    known = [row for row in rows if name in row]
    return [row for row in known if row[name]] or known[:1]


def _card(rows: list[Row], name: str, *notes: str) -> Card:
    """Makes a card of the amount in the commonest currency, with any others below it."""
    first, *others = _having(rows, name)
    rest = f"and {in_words(others, name)}" if others else ""
    card = cards.card(name, first, {}, first.get("currency", ""), rest, *notes)
    return replace(card, value=words.money(first[name], is_exact=True))


def headline(context: QueryContext) -> Headline:
    rows = totals(context)
    shown = [
        _card(rows, name, f"On {counted(count(rows, orders), 'order')}")
        for name, orders in AMOUNTS.items()
        if _having(rows, name) and (name != "to_dispute" or _having(rows, "charged"))
    ]
    sentence, outside = _sentence(context, rows), outside_period(context)
    if count(outside, "disputed_orders"):
        amounts = Strong(in_words(outside, "to_dispute"))
        sentence = [*sentence, " Outside this period, ", amounts, " is to dispute."]
    remarks = _remarks(context, rows)
    return Headline(sentence, shown, remarks[1:], "".join(remarks[:1]))


def to_dispute(rows: list[Row]) -> Sentence:
    orders = counted(count(rows, "disputed_orders"), "order")
    return [Strong(in_words(rows, "to_dispute")), f" was charged beyond the terms, on {orders}."]


def _sentence(context: QueryContext, rows: list[Row]) -> Sentence:
    if count(rows, "disputed_orders"):
        return to_dispute(rows)
    if count(rows, "fined_orders"):
        is_checked = count(rows, "charged_orders") > count(rows, "unchecked_charges")
        ending = ". No charge goes beyond its fine." if is_checked else "."
        return ["The misses come to fines of ", Strong(in_words(rows, "expected_fine")), ending]
    if count(rows, "charged_orders"):
        ending = "." if context.gateway.has_fines else ", and no terms set a fine to check it by."
        return [Strong(in_words(rows, "charged")), f" was charged{ending}"]
    if count(rows, "unvalued_fines"):
        return ["The fines cannot be worked out without the prices of what missed."]
    return ["No order that was due in this period has a fine or a charge."]


def _remarks(context: QueryContext, rows: list[Row]) -> list[str]:
    remarks = []
    if unvalued := count(rows, "unvalued_fines"):
        remarks.append(f"The value missed is not known for {counted(unvalued, 'order')}.")
    if context.gateway.has_fines and (unchecked := count(rows, "unchecked_charges")):
        remarks.append(f"The charges of {counted(unchecked, 'order')} could not be checked.")
    if outside := count(outside_period(context), "charged_orders"):
        remarks.append(f"The charges of {counted(outside, 'order')} are outside this period.")
    return remarks


def filled_lists(context: QueryContext) -> dict[str, str]:
    """The title of each list that has rows."""
    rows = totals(context)
    sizes = {
        "dispute": count(rows, "disputed_orders"),
        "unchecked": count(rows, "unchecked_charges") + count(rows, "unvalued_fines"),
        "all": count(rows, "orders"),
    }
    return {name: title for name, (title, _) in LISTS.items() if sizes[name]}


def listed(context: QueryContext, name: str) -> Query:
    return context.query("fines").refined(f"from report where {LISTS[name][1]}")


def card_at_stake(context: QueryContext) -> list[Card]:
    """Makes the card for today's list, if a fine is at stake on it."""
    rows = context.rows("fines_today") if context.gateway.has_fines else []
    if not _having(rows, "fine_at_stake"):
        return []
    unvalued = count(rows, "unvalued_stakes")
    orders = counted(count(rows, "orders_at_stake") - unvalued, "order")
    without = f"Not known for {unvalued:,} more" if unvalued else ""
    return [_card(rows, "fine_at_stake", f"On {orders} of this list", without)]


def sentence_at_stake(context: QueryContext) -> Sentence:
    """Says what is at stake on all pending orders, if anything is."""
    rows = context.rows("fines_at_stake") if context.gateway.has_fines else []
    if not (amounts := in_words(rows, "fine_at_stake")):
        return []
    unvalued = count(rows, "unvalued_stakes")
    ending = f", apart from {counted(unvalued, 'order')} without a value." if unvalued else "."
    return [" If all were late, the fines would be ", Strong(amounts), ending]
