"""A digest as plain text and as HTML."""

from html import escape

from analysis import chart_data
from analysis.cards import Card
from analysis.digest_content import DigestContent, Line
from analysis.words import Strong

SAMPLE = "Sample data: these figures are made up."
GREY = "color:#57606A"


def sections(content: DigestContent) -> list[tuple[str, list[Line]]]:
    """Turns a digest into lines under titles, for the layouts that have nothing else."""
    sample = [Line([Strong(SAMPLE)])] if content.is_sample else []
    figures = [Line([content.about]), *content.summary, *map(_card_line, content.cards)]
    found = [("Warning", [*sample, *content.warnings]), ("", figures), *_lists(content)]
    return [(title, lines) for title, lines in found if lines]


def _lists(content: DigestContent) -> list[tuple[str, list[Line]]]:
    title = "New findings" if content.is_alert else "What stands out"
    return [
        (title, content.findings),
        ("Newly overdue", content.newly_overdue),
        ("Today", content.today),
    ]


def _card_line(card: Card) -> Line:
    change = f" ({card.change})" if card.change else ""
    shortfall = f". {card.shortfall}" if card.shortfall else ""
    return Line([f"{card.title}: ", Strong(card.value), f"{change}{shortfall}"])


def as_text(content: DigestContent) -> str:
    def text_of(line: Line) -> str:
        # A line end in a name must not begin a line that looks like one of ours.
        text = " ".join("".join(line.sentence).split())
        return f"- {text}\n  {line.link}" if line.link else f"- {text}"

    blocks = [
        "\n".join(filter(None, [title, *map(text_of, lines)])) for title, lines in sections(content)
    ]
    return "\n\n".join([content.subject, *blocks]) + "\n"


def as_html(content: DigestContent) -> str:
    """Lays a digest out as HTML, with styles in line and a table, as mail programs need."""
    sample = [Line([Strong(SAMPLE)])] if content.is_sample else []
    warning = f"padding:10px 12px;background:#FFF4E5;border-left:4px solid {chart_data.BAD}"
    parts = [f'<p style="{warning}">{_html_of(line)}</p>' for line in [*sample, *content.warnings]]
    parts.append(f'<p style="{GREY};font-size:13px">{escape(content.about)}</p>')
    parts += [f'<p style="font-size:17px">{_html_of(line)}</p>' for line in content.summary]
    if content.cards:
        cells = list(map(_html_card, content.cards))
        rows = "".join(f"<tr>{''.join(cells[at : at + 3])}</tr>" for at in range(0, len(cells), 3))
        parts.append(f'<table role="presentation" width="100%" cellspacing="4">{rows}</table>')
    for title, lines in _lists(content):
        if lines:
            parts.append(f'<h2 style="font-size:17px;margin:22px 0 6px">{title}</h2>')
            parts += [f'<p style="margin:7px 0">{_html_of(line)}</p>' for line in lines]
    page = "font:15px/1.4 'Segoe UI',Arial,sans-serif;color:#1F2328;background:#FFF;padding:12px"
    body = "\n".join(parts)
    return (
        f'<!doctype html><html lang="en"><body><div style="{page};max-width:660px">\n'
        f"{body}\n</div></body></html>"
    )


def _html_of(line: Line) -> str:
    text = "".join(
        f"<b>{escape(part)}</b>" if isinstance(part, Strong) else escape(part)
        for part in line.sentence
    )
    return f'{text} <a href="{escape(line.link)}">Open</a>' if line.link else text


def _html_card(card: Card) -> str:
    notes = [f'<span style="{GREY}">{escape(note)}</span>' for note in card.notes]
    if card.shortfall:
        notes.insert(0, f'<b style="color:{chart_data.BAD}">{escape(card.shortfall)}</b>')
    return (
        '<td width="33%" valign="top" style="padding:10px;background:#F4F7FA;font-size:13px">'
        f'{escape(card.title)}<br><b style="font-size:22px">{escape(card.value)}</b> '
        f'<span style="{GREY}">{escape(card.change or "")}</span><br>{"<br>".join(notes)}</td>'
    )
