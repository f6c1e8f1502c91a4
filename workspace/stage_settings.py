"""The words that name each stage of an order."""

import re
import tomllib
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from pydantic import model_validator

from workspace.setting_kinds import Section

_LANGUAGES = tomllib.loads(Path(__file__).with_name("stage_words_abroad.toml").read_text("utf-8"))


def _abroad(stage: str) -> list[str]:
    return [word for language in _LANGUAGES.values() for word in language.get(stage, [])]


# What words mean on a purchase order or a receipt, whatever they mean on a sales order.
_INBOUND = {
    "open": [
        *("ordered", "on order", "issued", "sent", "authorised", "authorized", "acknowledged"),
        *("approved", "purchase order", "expected", "receiving", "in receiving", "to receive*"),
        *("part* received", "received in part", "partial receipt", "not received", "unreceived"),
        *("*pending receipt", "pending billing/partially received", "bestellt", "commandé"),
    ],
    "delivered": [
        *("received", "fully received", "received in full", "goods received", "arrived"),
        *("receipted", "fulfilled", "put away", "put away complete*", "stocked", "shelved"),
        *("awaiting put away", "pending put away", "erhalten", "eingegangen", "eingelagert"),
        *("reçu", "reçue", "réceptionné", "réceptionnée", "recibido", "recibida", "recebido"),
        *("ricevuto", "ontvangen", "已收货", "已入库", "入荷済", "입고완료", "получен"),
    ],
    "closed": ["fully billed", "pending bill"],
    "abandoned": ["rfq", "rfq sent", "rejected by*"],
}


class Stages(Section):
    open: list[str] = [
        *("open", "pending*", "processing", "in progress", "in process", "confirmed", "approved"),
        *("accepted", "entered", "booked", "submitted", "scheduled", "released", "allocated"),
        *("reserved", "picking", "packing", "ready", "ready to*", "ready for*", "on hold", "hold"),
        *("blocked", "backorder", "backordered", "unfulfilled", "unshipped", "not shipped"),
        *("not started", "awaiting*", "waiting*", "to pick", "to pack", "to ship", "to deliver*"),
        *("partial", "part* shipped", "part* delivered", "part* fulfilled", "part* picked"),
        "pending billing/partially fulfilled",
        *_abroad("open"),
    ]
    order_placed: list[str] = [
        *("order_placed", "placed", "created", "new", "planned"),
        *_abroad("order_placed"),
    ]
    picked: list[str] = ["picked"]
    packed: list[str] = ["packed"]
    shipped: list[str] = [
        *("shipped", "dispatched", "despatched", "fulfilled", "fully shipped"),
        *_abroad("shipped"),
    ]
    delivered: list[str] = ["delivered", "fully delivered", *_abroad("delivered")]
    cancelled: list[str] = [
        *("cancelled", "canceled", "void", "voided", "cancelled by*", "canceled by*"),
        *_abroad("cancelled"),
    ]
    closed: list[str] = [
        *("closed", "complete", "completed", "invoiced/closed", "done", "finished", "billed"),
        *("ready to invoice", "ready to bill", "awaiting invoice", "awaiting billing"),
        *("to bill", "pending billing", "refunded", "returned"),
        *_abroad("closed"),
    ]
    # These two hold only for a current status. As events they say nothing about a stage.
    under_way: list[str] = ["in transit", "out for delivery", *_abroad("under_way")]
    abandoned: list[str] = [
        *(
            "failed",
            "draft",
            "quote",
            "quotation",
            "quotation sent",
            "expired",
            "rejected",
            "declined",
            "checkout-draft",
            "trash",
        ),
        *_abroad("abandoned"),
    ]

    @model_validator(mode="after")
    def _given_words_leave_their_default_stage(self) -> "Stages":
        """Takes each word that the user gave out of the stage that had it by default.

        A state means one stage, and the user's word for it outranks a default.
        """
        owners: dict[str, str] = {}
        for stage in sorted(self.model_fields_set):
            for word in getattr(self, stage):
                if owners.setdefault(_plain(word), stage) != stage:
                    raise ValueError(f"{word!r} is under both {owners[_plain(word)]} and {stage}")
        for stage in type(self).model_fields.keys() - self.model_fields_set:
            words = getattr(self, stage)
            words[:] = [word for word in words if _plain(word) not in owners]
        if "open" not in self.model_fields_set:
            # Of two patterns the longer wins, and `picking` must not win over a given `pick*`.
            self.open[:] = [word for word in self.open if not _is_among(word, owners)]
        return self

    def for_inbound(self) -> "Stages":
        """The stages with the words of buying. On a sales order, `Received` is only its start."""
        taken = {_plain(word) for words in _INBOUND.values() for word in words}
        lists = {
            stage: [word for word in words if _plain(word) not in taken] + _INBOUND.get(stage, [])
            for stage, words in self
        }
        return self.model_copy(update=lists)

    def without_foreign_defaults(self, in_use: Iterable[str]) -> dict[str, list[str]]:
        """Each stage's words, but for other languages' defaults that fit none of `in_use`."""
        in_use = list(in_use)

        def is_shown(word: str, stage: str) -> bool:
            is_used = any(_is_among(used, [_plain(word)]) for used in in_use)
            return is_used or word not in _abroad(stage)

        return {stage: [word for word in words if is_shown(word, stage)] for stage, words in self}

    def edited(
        self, shown: dict[str, list[str]], chosen: dict[str, list[str]]
    ) -> dict[str, list[str]]:
        """The `chosen` lists, with the words that were not `shown` unless a list now has them."""
        taken = {_plain(word) for words in chosen.values() for word in words}
        return {
            stage: chosen[stage]
            + [word for word in words if word not in shown[stage] and _plain(word) not in taken]
            for stage, words in self
        }

    @property
    def own_shipped(self) -> list[str]:
        """The words for shipped that the user has added to the usual ones."""
        usual = Stages().shipped
        return [word for word in self.shipped if word not in usual]

    def with_own_shipped(self, chosen: list[str]) -> dict[str, list[str]]:
        """The lists to save, with `chosen` in place of `own_shipped`.

        A word leaves the stage that had it, and returns to its usual stage when it is taken back.
        """
        usual, own = Stages(), self.own_shipped
        taken = set(map(_plain, chosen))
        freed = set(map(_plain, own)) - taken
        lists = {
            stage: [word for word in getattr(self, stage) if _plain(word) not in taken]
            + [word for word in getattr(usual, stage) if _plain(word) in freed]
            for stage in sorted(self.model_fields_set - {"shipped"})
        }
        shipped = [*(word for word in self.shipped if word not in own), *chosen]
        return lists | ({} if shipped == usual.shipped else {"shipped": shipped})


def _is_among(word: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(_plain(word), pattern) for pattern in patterns)


def _plain(word: str) -> str:
    return re.sub(r"[^\w*]|_", "", word.lower().replace("ı", "i"))
