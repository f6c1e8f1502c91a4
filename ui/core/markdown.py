"""Text for Streamlit, which reads everything as Markdown."""

import re

from analysis.words import Sentence, Strong
from warehouse.builds import CheckResult
from workspace.plurals import counted


def safe(text: object) -> str:
    """Escapes text so that Markdown shows it as it is: no image, link, formula or emoji."""
    # Addresses and :codes: are found after escapes are undone, so a word joiner breaks them up.
    broken = re.sub(r"(:(?=[^\s\d])|@|www(?=\.)|[-<>](?=[->=]))", "\\1\u2060", str(text))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", broken).replace("\n", "  \n")


def of(sentence: Sentence) -> str:
    parts = [f"**{safe(part)}**" if isinstance(part, Strong) else safe(part) for part in sentence]
    return "".join(parts).strip()


def warning(found: CheckResult) -> str:
    """Words what a check found."""
    if found.check == "inbox":
        return f"The inbox has {counted(found.rows, 'file')} left alone. The Data page says why."
    if found.rows > 1:
        return f"{safe(found.message)} There are {found.rows:,} in all."
    return safe(found.message)
