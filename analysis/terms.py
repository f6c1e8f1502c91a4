"""The terms that the selected orders are judged by, in words."""

from analysis import segments, vocabulary
from analysis.query_context import QueryContext, Row
from analysis.vocabulary import Vocabulary
from workspace.plurals import counted, some

MOST_TERMS_NAMED, MOST_CLIENTS_NAMED, MOST_ON_PAPER = 3, 3, 12


def remarks(context: QueryContext) -> list[str]:
    """Words the terms in one remark, or in none where no order is selected."""
    whose, clients = _names_by_terms(context)
    if not clients:
        return []
    usual, *others = sorted(clients, key=lambda described: -len(clients[described]))
    if not others:
        return [f"Terms: {usual}."]
    parts = [
        f"For {some(clients[described], MOST_CLIENTS_NAMED)}: {described}."
        for described in others[:MOST_TERMS_NAMED]
    ]
    if unnamed := [name for each in others[MOST_TERMS_NAMED:] for name in clients[each]]:
        parts.append(f"Choose {some(unnamed, MOST_CLIENTS_NAMED)} as the {whose} to see theirs.")
    rest = clients[usual][0] if len(clients[usual]) == 1 else "the others"
    return [" ".join([f"Terms differ by {whose}.", *parts, f"For {rest}: {usual}."])]


def every_remark(context: QueryContext) -> list[str]:
    """Words every client's terms, for paper, where nobody can choose a client."""
    _, clients = _names_by_terms(context)
    if len(clients) == 1:
        return [f"{described}." for described in clients]
    return [f"For {some(names, MOST_ON_PAPER)}: {each}." for each, names in clients.items()]


def rows(context: QueryContext) -> list[Row]:
    """The terms of each client and, for inbound orders, of each of its suppliers."""
    return context.rows("terms", vocabulary.of(context).party)


def _names_by_terms(context: QueryContext) -> tuple[str, dict[str, list[str]]]:
    """Says what the terms differ by, such as `client`, and who has each set of them."""
    said = vocabulary.of(context)
    parties = list(dict.fromkeys([said.party, "client_id"]))
    of_parties: dict[tuple[str, ...], list[Row]] = {}
    for row in rows(context):
        of_parties.setdefault(tuple(row[party] for party in parties), []).append(row)
    found = [
        (text, own[0]) for own in of_parties.values() if (text := _all_described(context, own))
    ]

    def tells_the_terms(party: str) -> bool:
        pairs = {(row[party], text) for text, row in found}
        return len(pairs) == len(dict(pairs))

    telling = next(([party] for party in parties if tells_the_terms(party)), parties)
    names: dict[str, dict[str, None]] = {}
    for text, row in found:
        name = " to ".join(
            row[context.gateway.dimensions[each].named_by or each] for each in telling
        )
        names.setdefault(text, {})[name] = None
    whose = " and ".join(segments.label(context, party).lower() for party in telling)
    return whose, {text: list(each) for text, each in names.items()}


def of_order(context: QueryContext, order: Row) -> list[str]:
    names = ("client_id", vocabulary.of(context).party, "promise_basis")
    alike = {name: [order[name]] for name in (*names, "site_id", "order_type", "service_level")}
    return remarks(context.unfiltered().narrowed(**alike))


def has_promises(context: QueryContext) -> bool:
    return any(row["judged_on_shipping"] or row["judged_on_delivery"] for row in rows(context))


def _all_described(context: QueryContext, own: list[Row]) -> str:
    """Words one party's terms: first those for most orders, then those for some kinds."""
    said, slas = vocabulary.of(context), ""
    if any(row["judged_by_sla"] for row in own):
        its_own = [row for row in context.rows("slas") if row["client_id"] == own[0]["client_id"]]
        slas = ", or ".join(_sla(context, row) for row in sorted(its_own, key=_kind_of_sla))
    parts = [
        f"for {_kind(row)} orders, {text}" if _kind(row) else text
        for row in sorted(own, key=_kind)
        if (text := _described(row, said, slas))
    ]
    return "; ".join(parts)


def _kind(row: Row) -> str:
    """Names the orders that terms are for, as in `B2B express`. It is empty for all orders."""
    return " ".join(row[name] for name in ("for_order_type", "for_service_level") if name in row)


def _kind_of_sla(row: Row) -> tuple[str, str]:
    return _kind(row), row.get("for_site_id", "")


def _sla(context: QueryContext, row: Row) -> str:
    """Words an SLA, as in `within 1 working day (cut-off 14:00) for express orders`."""
    days = row["ship_within_days"]
    text = f"within {counted(days, 'working day')}" if days else "on the same working day"
    if "cut_off_time" in row:
        text += f" (cut-off {row['cut_off_time']})"
    if _kind(row):
        text += f" for {_kind(row)} orders"
    if "for_site_id" in row:
        text += f" from {segments.name_of(context, 'site_id', row['for_site_id'])}"
    return text


def _described(terms: Row, said: Vocabulary, slas: str) -> str:
    """Words a set of terms, as in `delivered by the first promise, with 1 day of grace`."""
    parts = _deadline(terms, said, slas)
    if parts and terms["grace_days"]:
        parts.append(f"with {counted(terms['grace_days'], 'day')} of grace")
    if parts and "early_days" in terms:
        days = terms["early_days"]
        parts.append(f"at most {counted(days, 'day')} early" if days else "not before that day")
    if terms["short_pct"]:
        parts.append(f"a line may be {terms['short_pct']:g}% short")
    return ", ".join(parts)


def _deadline(terms: Row, said: Vocabulary, slas: str) -> list[str]:
    """Words by when the orders must be done. It is empty where none has a promise."""
    promised = {
        "shipped": terms["judged_on_shipping"] - terms["judged_by_sla"],
        said.delivered: terms["judged_on_delivery"],
    }
    steps = [step for step, orders in promised.items() if orders]
    if not steps:
        return [f"shipped {slas}"] if terms["judged_by_sla"] else []
    if terms["on_time_basis"] == "delivery":
        steps.reverse()
    text = f"{steps[0]} by the {terms['promise']} promise"
    if steps[1:]:
        text += f" ({steps[1]}, where only that is promised)"
    return [text, f"or without a promise shipped {slas}"] if terms["judged_by_sla"] else [text]
