"""The terms that the selected orders are judged by, in words."""

from analysis.query_context import QueryContext, Row
from workspace.plurals import counted, some

MOST_TERMS_NAMED, MOST_CLIENTS_NAMED, MOST_ON_PAPER = 3, 3, 12


def remarks(context: QueryContext) -> list[str]:
    """Words the terms in one remark, or in none where no order is selected."""
    clients = _clients_by_terms(context)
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
        parts.append(f"Choose {some(unnamed, MOST_CLIENTS_NAMED)} as the client to see theirs.")
    rest = clients[usual][0] if len(clients[usual]) == 1 else "the others"
    return [" ".join(["Terms differ by client.", *parts, f"For {rest}: {usual}."])]


def every_remark(context: QueryContext) -> list[str]:
    """Words every client's terms, for paper, where nobody can choose a client."""
    clients = _clients_by_terms(context)
    if len(clients) == 1:
        return [f"{described}." for described in clients]
    return [f"For {some(names, MOST_ON_PAPER)}: {each}." for each, names in clients.items()]


def _clients_by_terms(context: QueryContext) -> dict[str, list[str]]:
    clients: dict[str, list[str]] = {}
    for row in context.rows("terms"):
        if described := _described(row):
            clients.setdefault(described, []).append(row["client_name"])
    return clients


def of_order(context: QueryContext, order: Row) -> list[str]:
    alike = {name: [order[name]] for name in ("client_id", "promise_basis")}
    return remarks(context.unfiltered().narrowed(**alike))


def has_promises(context: QueryContext) -> bool:
    return any(map(_of_time, context.rows("terms")))


def _described(terms: Row) -> str:
    """Words a set of terms, as in `delivered by the first promise, with 1 day of grace`."""
    parts = _of_time(terms)
    if terms["short_pct"]:
        parts.append(f"a line may be {terms['short_pct']:g}% short")
    return ", ".join(parts)


def _of_time(terms: Row) -> list[str]:
    steps = [
        step
        for step, orders in [("shipped", "judged_on_shipping"), ("delivered", "judged_on_delivery")]
        if terms[orders]
    ]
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
