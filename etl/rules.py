"""Stores an edited list of discount rules."""

import re
from datetime import datetime

from etl import edited_lists
from etl.store.log import Log
from warehouse.rules import Rule
from workspace.errors import Refused
from workspace.home import Workspace

DATASET = "discount_rules"


def save(workspace: Workspace, rules: list[Rule], edited_from: datetime, by: str) -> None:
    """Stores the rules, unless they have changed since the list was built at `edited_from`."""
    for place, rule in enumerate(rules, start=1):
        if not (rule.get("code") and rule.get("channel")):
            raise Refused(f"Rule {place} needs both a code and a channel.")
        if rule.get("commission_pct") and not _commission(rule):
            raise Refused(f"The commission of rule {place} must be below 100%, such as 12.5%.")
    written = [rule | {"commission_pct": _commission(rule)} for rule in rules]
    with workspace.data_lock:
        log = Log.shown(workspace)
        if any(each.dataset == DATASET and each.added_at > edited_from for each in log.imports()):
            raise Refused(
                "The rules have changed since this list was built. Refresh, then edit them."
            )
        edited_lists.store(log, DATASET, written, "Rule editor", by)


def _commission(rule: Rule) -> str | None:
    """A typed commission with its percent sign, without which 0.5 would be read as half."""
    found = re.fullmatch(r"([0-9]{1,2}([.,][0-9]+)?) *%?", rule.get("commission_pct") or "")
    return f"{found[1].replace(',', '.')}%" if found else None
