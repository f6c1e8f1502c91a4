"""What a file's order numbers stand for: sales, purchases, returns or charges.

These have much the same columns, so the choice goes by signs and not by the number of fields.
"""

from etl import column_aliases
from etl.intake.suggest import (
    charges,
    direction,
    outstanding,
    partner_costs,
    promotions,
    returns,
    suppliers,
)
from etl.intake.suggest import columns as by_columns
from etl.intake.suggest import dataset as by_dataset
from etl.intake.suggest.direction import Verdict
from etl.intake.suggest.profile import Profile
from etl.intake.suggest.suggestion import Mapping, Suggestion
from etl.problems import Action, FileWarning, Remedy, WarningKind, refusal
from etl.questions import Unanswered
from etl.readers.cells import Cells
from etl.store import layouts
from etl.store.records import Import, ImportConfig
from warehouse.catalogue.datasets import DATASETS, RECEIPTS, Dataset
from workspace.plurals import some

OF_SALES = ("orders", "order_lines")
INBOUND, INCOMING, RETURNS = DATASETS["inbound"], DATASETS["incoming_stock"], DATASETS["returns"]
CHARGES = DATASETS["charges"]
TO_SUPPLIERS = (
    "This looks like a list of returns to suppliers, which Orderlens does not read. Export the "
    "purchase orders with the units that you kept."
)
# A list of open orders has the odd line that came in ahead of the others.
MOST_RECEIVED_WHILE_OPEN = 0.2


def suggest(
    profile: Profile, given: Mapping, asked: ImportConfig, cells: Cells, imports: list[Import]
) -> Dataset | None:
    """The file's dataset, if anything shows it. Asks `direction` if its orders could be either."""
    title = cells.title
    set_fields, answer = set(asked.constants), asked.answers.get(direction.QUESTION)
    filled = {name for name, columns in given.items() if columns} | set_fields
    possible = [each for each in DATASETS.values() if given.keys() <= each.fields.keys()]
    if len(possible) == 1 and possible[0] in (INBOUND, RETURNS, CHARGES):
        return possible[0]
    if partner_costs.DATASET in possible and partner_costs.is_a_list_of_them(
        profile, title, filled
    ):
        return partner_costs.DATASET
    if suppliers.DATASET in possible and suppliers.is_a_list_of_them(profile, title, filled):
        return suppliers.DATASET
    if promotions.DATASET in possible and promotions.is_a_list_of_them(profile, title, filled):
        return promotions.DATASET
    # Orders have a reason only for the returns among them.
    if RETURNS in possible and "return_reason" in filled:
        return RETURNS
    has_charged_orders = "amount" in filled and _has_orders(profile, filled)
    if CHARGES in possible and (has_charged_orders or _has_charges(profile, title)):
        return CHARGES
    signs = direction.signs_in(profile, profile.header, title)
    if RETURNS in possible and _has_returns(profile, title):
        if signs.supplier and signs.po and not signs.selling:
            raise refusal(TO_SUPPLIERS, Remedy(Action.CHOOSE_DATASET, case="if it is not"))
        return RETURNS
    verdict = {None: signs.verdict, "inbound": Verdict.INBOUND}.get(answer, Verdict.OUTBOUND)
    if INBOUND in possible and verdict is Verdict.INBOUND and _has_orders(profile, filled):
        # Stored receipts say which lines of any list have come in.
        has_receipts = any(RECEIPTS.name in record.tables for record in imports)
        return INBOUND if has_receipts else _of_purchases(profile, given)
    has_orders = any(record.dataset == "orders" for record in imports)
    found = by_dataset.suggest(profile, given, set_fields, cells.file, has_orders)
    if INBOUND not in possible or (found and found.name not in OF_SALES):
        return found
    if found and verdict is Verdict.EITHER:
        raise Unanswered(direction.question(signs))
    return INBOUND if verdict is Verdict.INBOUND else found


def is_another(profile: Profile, title: str, earlier: Import, added: list[str]) -> bool | None:
    """Whether a file that fits a layout has rows of another purpose, or None if no sign says.

    One system's exports of sales and of purchases can share all the columns that a layout uses.
    """
    # These have all the columns of a short list of products.
    if promotions.is_a_list_of_them(profile, title, set()):
        return earlier.dataset != promotions.DATASET.name
    known = [column for column in profile.header if column not in added]
    if earlier.dataset == suppliers.DATASET.name and suppliers.is_about_more(profile, set(known)):
        return True
    # A layout that has only gained columns keeps its dataset, unless these columns speak against.
    has_lost = not layouts.signature(earlier.header) <= layouts.signature(profile.header)
    if _has_charges(profile, title):
        return earlier.dataset != CHARGES.name and (has_lost or charges.has_signs(added))
    if _has_returns(profile, title):
        return earlier.dataset != RETURNS.name and (has_lost or returns.has_signs(added))
    if earlier.dataset == INCOMING.name or not _has_orders(profile, set()):
        return None
    verdict = direction.signs_in(profile, profile.header, title).verdict
    is_inbound = earlier.dataset == INBOUND.name
    opposite = Verdict.OUTBOUND if is_inbound else Verdict.INBOUND
    if has_lost and verdict in (opposite, Verdict.EITHER):
        return True
    if verdict is opposite and direction.signs_in(profile, known, title).verdict is not opposite:
        return True
    return False if is_inbound else None


def warn_if_no_sales(profile: Profile, title: str, is_remembered: bool) -> list[FileWarning]:
    """Says so if a file that is read as orders plainly holds purchases, returns or charges."""
    signs = direction.signs_in(profile, profile.header, title)
    if _has_charges(profile, title):
        looks, dataset = "Every row looks like a fine that was charged", CHARGES
    elif _has_returns(profile, title):
        looks, dataset = "Every row looks like a return", RETURNS
    elif signs.verdict is Verdict.INBOUND:
        columns = some(signs.of_inbound, direction.MOST_NAMED)
        looks, dataset = f"With {columns}, this looks like purchases or receipts", INBOUND
    else:
        return []
    why = "as its layout was" if is_remembered else "as you chose"
    facts = f"{looks}. It is read as orders to customers, {why}, and counts in their figures."
    if is_remembered:
        facts += (
            f" To change that, remove the imports of this layout, and add their files as "
            f"{dataset.label.lower()}."
        )
    return [
        FileWarning(WarningKind.CHANGES_STORED if is_remembered else WarningKind.HOW_READ, facts)
    ]


def _has_returns(profile: Profile, title: str) -> bool:
    return not _is_a_log(profile) and returns.is_a_list_of_them(profile, title)


def _has_charges(profile: Profile, title: str) -> bool:
    if _is_a_log(profile) or not charges.is_a_list_of_them(profile, title):
        return False
    # Something may be deducted from each refund, too.
    return not (returns.has_signs(profile.header) and _has_returns(profile, title))


def _is_a_log(profile: Profile) -> bool:
    return any(
        column.startswith(by_columns.CASE_PREFIX)
        or column_aliases.fits_alias(column, "{activity}, event [name/type], event ts")
        for column in profile.header
    )


def _has_orders(profile: Profile, filled: set[str]) -> bool:
    """Whether the rows are orders. A log, or a count of lots, can name a purchase order too."""
    inbound = profile.reading_as(INBOUND)
    numbers = [each for each in inbound.named("order_id") if not inbound.is_vague(each, "order_id")]
    is_a_count = any(map(by_dataset.is_called_stock, profile.named("current_stock_qty")))
    return bool(numbers or "order_id" in filled) and not (is_a_count or _is_a_log(profile))


def _of_purchases(profile: Profile, given: Mapping) -> Dataset:
    """Inbound orders, unless the file lists only what is still to come.

    No later file would say that such a line has come in. Incoming stock is replaced by each file.
    """
    if not given.keys() <= INCOMING.fields.keys():
        return INBOUND
    found = by_columns.suggest(profile, INBOUND, {})
    if found.column("put_away_at") or _is_a_history(found):
        return INBOUND
    as_incoming = by_columns.suggest(profile, INCOMING, given)
    return (
        INBOUND if INCOMING.missing(as_incoming.chosen.keys() - as_incoming.guessed) else INCOMING
    )


def _is_a_history(found: Suggestion) -> bool:
    """Whether a file has the day of arrival, or lines that came in whole or were due long ago."""
    arrived, status = found.column("delivered_date"), found.column("order_status")
    if arrived and arrived not in found.undecided_dates:
        return True
    meanings = found.profile.statuses_in([status])[status] if status else []
    if "closed" in meanings and found.column("order_date"):
        return True
    if outstanding.is_what_was_not_received(found.chosen):
        return False
    ordered, received = found.column("units_ordered"), found.column("units_received")
    if ordered and received:
        query = "select avg(coalesce(received >= ordered, false)::int) from figures"
        share = found.profile.figure(query, {"ordered": ordered, "received": received})
        return (share or 0) > MOST_RECEIVED_WHILE_OPEN
    if outstanding.column(found) or outstanding.is_the_status(found.chosen):
        return False
    if status:
        return "delivered" in meanings
    due, placed = found.column("promised_delivery_date"), found.column("order_date")
    return bool(due and placed and found.profile.is_mostly_past(due, placed))
