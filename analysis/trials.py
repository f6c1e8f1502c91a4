"""What a file would mean, in the words of the preview and of a dry run."""

from analysis import words
from etl.store.status_words import NO_MEANING
from etl.trial import Trial
from workspace.plurals import counted

MOST_CURRENCIES = 3
MEANINGS = {
    "open": "Open",
    "order_placed": "Placed",
    "picked": "Picked",
    "packed": "Packed",
    "shipped": "Shipped",
    "under_way": "On its way",
    "delivered": "Delivered",
    "closed": "Finished",
    "cancelled": "Cancelled",
    "abandoned": "Cancelled, unless it has left",
    NO_MEANING: "Says nothing",
}


def facts(trial: Trial) -> dict[str, str]:
    """Each figure that the file can tell, by its label."""
    found = {}
    if trial.orders is not None:
        cancelled = f" ({trial.cancelled:,} cancelled)" if trial.cancelled else ""
        found["Orders"] = f"{trial.orders:,}{cancelled}"
    if trial.events is not None:
        found["Steps done"] = f"{trial.events:,}"
    if trial.positions is not None:
        found["Products in places"] = f"{trial.positions:,}"
    if trial.first_day and trial.last_day:
        found["Dates"] = words.span(trial.first_day, trial.last_day)
    if trial.on_time_pct is not None:
        undated = f" ({trial.undated:,} more lack a date)" if trial.undated else ""
        found["On time"] = f"{trial.on_time_pct:.1f}% of {trial.judged:,}{undated}"
    elif trial.judged is not None:
        found["On time"] = "Not known"
    if trial.revenue:
        amounts = [
            words.money(float(amount), currency) for currency, amount in trial.revenue.items()
        ]
        more = " and more" if amounts[MOST_CURRENCIES:] else ""
        found["Revenue"] = " and ".join(amounts[:MOST_CURRENCIES]) + more
    if trial.units is not None:
        found["Units"] = f"{round(trial.units, 2):,.15g}"
    if trial.backwards:
        found["Done before ordered"] = counted(trial.backwards, "row")
    return found
