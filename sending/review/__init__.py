"""Writes a service review, or a supplier's scorecard, as a PDF or a workbook."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

from analysis import review, sheets
from analysis.query_context import QueryContext, period_end
from analysis.review import NoOrders, Review
from sending.review import pdf, sender, workbook
from warehouse import periods
from warehouse.gateway import Gateway
from warehouse.metrics.dimensions import UNKNOWN
from warehouse.selection import Selection
from workspace.directions import Direction
from workspace.errors import Refused

WRITERS = {".pdf": pdf.write, ".xlsx": workbook.write}
# A month may end on a weekend, and its data a few days before.
NEARLY_WHOLE = timedelta(3)
# While one review waits for DuckDB or Typst, another can be written.
AT_ONCE = 3


def for_client(
    gateway: Gateway, client: str | None, days: Selection | None, comment: str = ""
) -> Review:
    """Makes the review for one client, or for all orders.

    With a client, it can hold only what a viewer who is limited to that client may see.
    """
    if client is not None:
        gateway = gateway.limited_to(client)
    _refuse_if_only_inbound(gateway, client)
    if client is not None and not _has_orders(gateway):
        raise NoOrders(f"No order has the client {client}. Give its id, and not its name.")
    return review.of(QueryContext(gateway, _period(gateway, days)), comment)


def for_supplier(
    gateway: Gateway, supplier: str, client: str | None, days: Selection | None, comment: str = ""
) -> Review:
    """Makes a supplier's scorecard, of its orders for one client or for all.

    It can hold only what a viewer who is limited to the supplier's clients may see.
    """
    gateway = gateway.facing(Direction.INBOUND)
    if not _has_orders(gateway):
        raise NoOrders("There are no inbound orders. Add a file of purchase orders or receipts.")
    if client is not None:
        gateway = gateway.limited_to(client)
        if not _has_orders(gateway):
            raise NoOrders(
                f"No inbound order has the client {client}. Give its id, and not its name."
            )
    limited = gateway.limited_to_clients_of(supplier)
    if limited is None:
        whose = "" if client is None else f" of {client}"
        raise NoOrders(
            f"No inbound order{whose} has the supplier {supplier}. "
            "Write it as the report `suppliers` does."
        )
    selection = _period(limited, days).narrowed(supplier_id=[supplier])
    return review.of_supplier(QueryContext(limited, selection), comment)


def _has_orders(gateway: Gateway) -> bool:
    return QueryContext(gateway).has_any("otif")


def _refuse_if_only_inbound(gateway: Gateway, client: str | None) -> None:
    if not _has_orders(gateway) and _has_orders(gateway.facing(Direction.INBOUND)):
        which = "There are" if client is None else f"The client {client} has"
        raise NoOrders(
            f"{which} only inbound orders, and a service review is about outbound ones. "
            "For a supplier's scorecard, give --supplier."
        )


def _period(gateway: Gateway, days: Selection | None) -> Selection:
    """Selects the days. A named period counts from the client's own Now, as on its pages."""
    if days is None:
        return _last_finished_month(gateway)
    return days.in_period(days.period, gateway.now.date()) if days.period else days


def _last_finished_month(gateway: Gateway) -> Selection:
    """Selects the last month that is over.

    The month in which the data ends counts, once the calendar has just left it.
    """
    now = gateway.now.date()
    month = (now.replace(day=1), period_end(now.replace(day=1), "month"))
    has_just_ended = month == periods.named("last_month", gateway.calendar_day)
    if has_just_ended or (month[1] < gateway.calendar_day and month[1] - now <= NEARLY_WHOLE):
        return Selection(*month)
    return Selection().in_period("last_month", now)


def write(made: Review, path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise Refused("A review's file must end in .pdf or .xlsx.")
    WRITERS[path.suffix.lower()](made, sender.of(made.context.gateway.workspace), path)


def file_name(made: Review, suffix: str) -> str:
    return sheets.file_name(made.heading, suffix)


def clients(gateway: Gateway) -> list[str]:
    ids = "select distinct client_id from mart_client_terms order by client_id"
    return [client for (client,) in gateway.query(ids).fetchall() if client != UNKNOWN]


def write_for_each_client(
    gateway: Gateway, days: Selection | None, comment_for: Callable[[str], str], folder: Path
) -> Iterator[tuple[str, list[Path]]]:
    """Writes and yields each client's two files, or none if it had no order in the period."""
    _refuse_if_only_inbound(gateway, None)
    ids = clients(gateway)
    if not ids:
        raise Refused("No order has a client. Write one review for all orders instead.")
    labels = _labels(ids)

    def write_both(client: str) -> tuple[str, list[Path]]:
        try:
            made = for_client(gateway, client, days, comment_for(client))
        except NoOrders:
            return client, []
        rest = [part for part in made.heading if part != client]
        paths = [folder / sheets.file_name([labels[client], *rest], each) for each in WRITERS]
        for path in paths:
            write(made, path)
        return client, paths

    with ThreadPoolExecutor(AT_ONCE) as pool:
        yield from pool.map(write_both, ids)


def _labels(ids: list[str]) -> dict[str, str]:
    """Gives each client a label for its file names.

    Ids that would make the same file name are numbered, or one client would get another's.
    """
    labels: dict[str, str] = {}
    taken: set[str] = set()
    for client in ids:
        label = first = sheets.file_name([client[:30]], "")
        number = 1
        while label.casefold() in taken:
            number += 1
            label = f"{first} ({number})"
        taken.add(label.casefold())
        labels[client] = label
    return labels
