"""The words that name each stage of an order."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from pydantic import model_validator

from workspace.setting_kinds import Section


class Stages(Section):
    open: list[str] = [
        *("open", "pending*", "processing", "in progress", "in process", "confirmed", "approved"),
        *("accepted", "entered", "booked", "submitted", "scheduled", "released", "allocated"),
        *("reserved", "picking", "packing", "ready", "ready to*", "ready for*", "on hold", "hold"),
        *("blocked", "backorder", "backordered", "unfulfilled", "unshipped", "not shipped"),
        *("not started", "awaiting*", "waiting*", "to pick", "to pack", "to ship", "to deliver*"),
        *("partial", "part* shipped", "part* delivered", "part* fulfilled", "part* picked"),
        *("pending billing/partially fulfilled", "offen", "in bearbeitung", "en cours*"),
        *("en attente*", "pendiente", "pendente", "in lavorazione", "in behandeling"),
    ]
    order_placed: list[str] = ["order_placed", "placed", "created", "new", "planned"]
    picked: list[str] = ["picked"]
    packed: list[str] = ["packed"]
    shipped: list[str] = [
        *("shipped", "dispatched", "despatched", "fulfilled", "fully shipped", "versendet"),
        *("versandt", "expédié", "expédiée", "enviado", "spedito", "verzonden"),
    ]
    delivered: list[str] = [
        *("delivered", "fully delivered", "geliefert", "zugestellt", "livré", "livrée"),
        *("entregado", "entregue", "consegnato", "geleverd", "bezorgd"),
    ]
    cancelled: list[str] = [
        *("cancelled", "canceled", "void", "voided", "cancelled by*", "canceled by*", "storniert"),
        *("annulé", "annulée", "cancelado", "annullato", "geannuleerd"),
    ]
    closed: list[str] = [
        *("closed", "complete", "completed", "invoiced/closed", "done", "finished", "billed"),
        *("ready to invoice", "ready to bill", "awaiting invoice", "awaiting billing"),
        *("to bill", "pending billing", "refunded", "returned", "abgeschlossen", "terminé"),
        *("terminée", "completado", "concluído", "completato", "afgerond"),
    ]
    # These two hold only for a current status. As events they say nothing about a stage.
    under_way: list[str] = ["in transit", "out for delivery"]
    abandoned: list[str] = [
        *("failed", "draft", "expired", "rejected", "declined", "checkout-draft", "trash")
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


def _is_among(word: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(_plain(word), pattern) for pattern in patterns)


def _plain(word: str) -> str:
    return re.sub(r"[^\w*]|_", "", word.lower())
