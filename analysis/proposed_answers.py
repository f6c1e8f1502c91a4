"""Proposes which users are systems, which steps are routine and which step means shipped."""

import re
from collections.abc import Sequence

from warehouse.history_profile import StepProfile, UserProfile

# Whole words only, as Batchelor and Abbott are people. `service` and `admin` mostly are too.
_SYSTEM_WORD = re.compile(
    r"(sap|ifs|sys)?(batch|rfc|system|sys|auto|automat(ic|ed|ion)|(ro)?bot|rpa|api|edi|idoc|cron"
    r"|daemon|svc|interface|integration|connector|middleware|sync|import|feed|scheduler|background"
    r"|workflow|wf|wfrt|erp|wms|tms|oms|webshop|webhook|ddic)(user|usr|job|admin|adm)?|ifsapp|aleremote"
)
# What exports write where no person was signed in.
_NOBODY = re.compile(r"[\W_]*(none|null|invalid|n/a|nobody)[\W_]*", re.IGNORECASE)
_LEAVING = re.compile(
    r"\b(ship|shipped|d[ie]spatch(ed)?|goods (issued?|out)|(issue|send) goods|pgi"
    r"|(shipment|shipping) (confirm\w*|sent)|confirm shipment|(handed|hand over) to carrier"
    r"|left (the )?warehouse|warenausgang|versendet|expédié|verzonden)\b"
)
# Words by which a step only prepares, describes or undoes the shipping.
_NOT_LEAVING = re.compile(
    r"\b(cancel|revers|undo|storn|creat|plan|schedul|request|ready|await|wait|pending|not\b|fail"
    r"|part|block|hold|chang|updat|print|label|date|address|method|approv|releas|return|roll"
    r"|to (be )?(ship|d[ie]spatch)|ship to\b(?! customer))"
)
FEWEST_EVENTS_FOR_HOURS, NIGHT_SHARE = 200, 0.15
# Well below all orders, as some are cancelled or under way.
ROUTINE_SHARE = 0.75


def _words_of(name: str) -> list[str]:
    """Splits a name such as `BATCH_RFC`, `wms01` or `PostGoodsIssue` into lower-case words."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def system_users(users: Sequence[UserProfile]) -> list[str]:
    """Picks the users that are named like a system, or that work round the clock."""
    return [
        user.name
        for user in users
        if not user.is_known_system and (_is_named_like_a_system(user.name) or _never_sleeps(user))
    ]


def _is_named_like_a_system(name: str) -> bool:
    # A person's address may be at any domain.
    own = name.partition("@")[0].rpartition("\\")[2]
    return bool(_NOBODY.fullmatch(own)) or any(map(_SYSTEM_WORD.fullmatch, _words_of(own)))


def _never_sleeps(user: UserProfile) -> bool:
    return (
        user.open_events >= FEWEST_EVENTS_FOR_HOURS
        and user.hours_of_day == 24
        and user.night_events >= NIGHT_SHARE * user.open_events
    )


def routine_steps(steps: Sequence[StepProfile]) -> list[str]:
    """Picks the steps that people take in most orders."""
    return [
        step.name for step in steps if step.share_by_hand >= ROUTINE_SHARE and not step.is_routine
    ]


def shipping_steps(steps: Sequence[StepProfile]) -> list[str]:
    """Picks the commonest step that is named like shipping, unless a step means that already."""
    if any(step.is_shipped for step in steps):
        return []

    def is_leaving(step: StepProfile) -> bool:
        said = " ".join(_words_of(step.name))
        return bool(not step.meaning and _LEAVING.search(said) and not _NOT_LEAVING.search(said))

    commonest_first = sorted(filter(is_leaving, steps), key=lambda step: -step.orders)
    return [step.name for step in commonest_first[:1]]
