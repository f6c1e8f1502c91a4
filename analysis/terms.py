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
    found = [(text, row) for row in rows(context) if (text := _described(row, said))]
    parties = list(dict.fromkeys([said.party, "client_id"]))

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
    alike = {name: [order[name]] for name in names}
    return remarks(context.unfiltered().narrowed(**alike))


def has_promises(context: QueryContext) -> bool:
    return any(_of_time(row, vocabulary.of(context)) for row in rows(context))


def _described(terms: Row, said: Vocabulary) -> str:
    """Words a set of terms, as in `delivered by the first promise, with 1 day of grace`."""
    parts = _of_time(terms, said)
    if terms["short_pct"]:
        parts.append(f"a line may be {terms['short_pct']:g}% short")
    return ", ".join(parts)


def _of_time(terms: Row, said: Vocabulary) -> list[str]:
    counts = {"shipped": "judged_on_shipping", said.delivered: "judged_on_delivery"}
    steps = [step for step, orders in counts.items() if terms[orders]]
    if not steps:
        return []
    if terms["on_time_basis"] == "delivery":
        steps.reverse()
    parts = [f"{steps[0]} by the {terms['promise']} promise"]
    if steps[1:]:
        parts[0] += f" ({steps[1]}, where only that is promised)"
    if terms["grace_days"]:
        parts.append(f"with {counted(terms['grace_days'], 'day')} of grace")
    if terms.get("early_days"):
        parts.append(f"at most {counted(terms['early_days'], 'day')} early")
    elif "early_days" in terms:
        parts.append("not before that day")
    return parts
