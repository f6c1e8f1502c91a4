"""Compares a column's header with the names of fields, and with their aliases in TOML files."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from itertools import combinations, zip_longest
from pathlib import Path
from typing import Any

from warehouse.catalogue.fields import FIELDS, Field, Kind

# By field, its aliases.
Names = dict[str, list[str]]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


_LISTS, _LANGUAGES, _CLOSE, _SIGNS = map(_read, ("exact", "abroad", "close", "signs"))
# The datasets in which a header can mean another field than elsewhere, as `Unit Price` does.
OWN_NAMES = {
    dataset: _read(dataset)
    for dataset in ("inbound", "returns", "partner_costs", "charges", "suppliers", "promotions")
}


def _in_all_languages(section: str) -> dict[str, str]:
    """Joins each list of a section with what the other languages add to it."""
    sections = [language.get(section, {}) for language in [_LISTS, *_LANGUAGES.values()]]
    return {
        name: ", ".join(each[name] for each in sections if name in each) for name in _LISTS[section]
    }


_VAGUE = _in_all_languages("vague")
WORDS: dict[str, str] = _in_all_languages("words") | _CLOSE["words"]
WORDS |= {name: alias for own in OWN_NAMES.values() for name, alias in own["words"].items()}
SAME_AS: dict[str, str] = _CLOSE["same_as"]
OWN_NAME = 0
CURRENCIES = (
    *("aed", "aud", "brl", "cad", "chf", "cny", "czk", "dkk", "eur", "gbp", "hkd", "huf", "inr"),
    *("jpy", "krw", "mxn", "nok", "nzd", "pln", "ron", "sek", "sgd", "usd", "zar"),
    *("idr", "rub", "try", "twd"),
)
LONGEST_HEADER = 100
UNITS = "units?|pcs|ea|шт|szt|adet|件|個|[$€£¥₽₺₩元円원]|руб|zl|tl|rp"
# Only a remark on the format. Any other, such as (planned) or (tax), changes the meaning.
HARMLESS_REMARK = (
    rf"\((date\w*|time|utc|gmt|local( time)?|[dmyhs:/. -]{{4,}}|y/n|{UNITS})\.?\)"
    rf"|, ?({UNITS})\.?$"
)
# What a header says of amounts in hundredths. A bare `Cent` may be a cost centre, cut short.
IN_CENTS = (
    r"(?<!\band)(?<!dollars)(?<!euros)(?<!pounds) (?:(?:in|en|em|w|в) )?"
    r"(?:(?:euro ?)?cents|(?<=in )cent|pence|centimes|centavos|centimos|centesimi|centen"
    r"|minor units?|groszach|kurus|копеиках|коп|(?<=[额額价價] )分)\b"
)
# The letters that Unicode does not take apart into a plain one and a mark.
PLAIN_LETTERS = str.maketrans({"ß": "ss", "°": "o", "ł": "l", "Ł": "L", "ı": "i"})
TABLE_PREFIX = r"^(case:|event |\w{3,}\.(?=\w{4})|[a-z]_)"


def reduce(header: str) -> str:
    """Reduces a header to letters and digits: `Order #` and `ORDER_NO` are both `orderno`."""
    # Turkish has a dotless i, whose capital is the plain I.
    lowered = unicodedata.normalize("NFC", header).lower().replace("ı", "i")
    return re.sub(r"[\W_]", "", lowered.replace("#", "no").replace("%", "pct"))


def currency_in(header: str) -> str | None:
    """The currency of a header such as `order_value_eur` or `Total (USD)`."""
    words = re.findall(r"[a-z]+|[^\W\da-z]+", re.sub(IN_CENTS, "", spaced(header)))
    return words[-1].upper() if len(words) > 1 and words[-1] in CURRENCIES else None


def scale_in(header: str) -> float:
    """What a column's amounts are multiplied by: 0.01 for `total_cents`, and 1 for `Total`."""
    return 0.01 if re.search(IN_CENTS, f" {spaced(header)}") else 1


def spaced(header: str) -> str:
    """Puts one space between a header's words: `unitPrice_(Cents)` is `unit price cents`."""
    apart = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", without_accents(header))
    return " ".join(re.findall(r"[^\W_]+", apart.lower()))


@cache
def of_field(name: str, dataset: str = "") -> list[str]:
    """Returns a field's aliases, the best first. A dataset's own come before the usual ones."""
    own = OWN_NAMES.get(dataset, {})
    abroad = [own[language] for language in _LANGUAGES if language in own]
    aliases = _best_first(name, own.get("english", {}), abroad)
    if name in own.get("without_usual_names", []):
        return aliases
    vague = [_VAGUE[name]] if name in _VAGUE else []
    return [*aliases, *_best_first(name, _LISTS["fields"], list(_LANGUAGES.values())), *vague]


def _best_first(name: str, english: Names, abroad: list[Names]) -> list[str]:
    # In each language the names come best first too.
    ranks = zip_longest(*(names[name] for names in abroad if name in names))
    return [*english.get(name, []), *(", ".join(filter(None, names)) for names in ranks)]


@cache
def loose_names(dataset: str = "") -> dict[str, str]:
    """The fields that get close matches, each with what those add to its exact names."""
    return {**_CLOSE["fields"], **OWN_NAMES.get(dataset, {}).get("close", {})}


@cache
def for_close_matches(name: str, dataset: str = "") -> list[str]:
    """Returns the aliases that a header is compared with word by word, the best first."""
    sure = [alias for alias in of_field(name, dataset) if alias != _VAGUE.get(name)]
    loose = filter(None, [loose_names(dataset)[name]])
    return [name.replace("_", " "), *sure, *loose]


def everything() -> list[str]:
    """Returns all the aliases that headers are compared with."""
    of_fields = (
        alias
        for dataset in ("", *OWN_NAMES)
        for name in loose_names(dataset)
        for alias in for_close_matches(name, dataset)
    )
    return [*WORDS.values(), *of_fields]


def is_vague(header: str, name: str, dataset: str = "") -> bool:
    """Whether a header names the field only for want of a better column."""
    last = len(of_field(name, dataset)) + 1
    return name in _VAGUE and rank(header, FIELDS[name], dataset) == last


def before(header: str, alias: str) -> str | None:
    """Returns what stands before an alias in a header, or None if it ends otherwise.

    `before("Ship Year", "{year}")` is `ship`.
    """
    found = re.fullmatch(f"(.*?)(?:{_compiled(alias).pattern})", _forms(header, False)[0])
    return found[1] if found else None


@lru_cache(maxsize=65536)
def rank(header: str, field: Field, dataset: str = "") -> int | None:
    """How well a header names a field: OWN_NAME, then ever looser, or None."""
    forms = _forms(header, field.kind is Kind.MONEY)
    if forms[0] == reduce(field.name):
        return OWN_NAME
    for place, alias in enumerate([reduce(field.name), *of_field(field.name, dataset)], start=1):
        if any(map(_compiled(alias).fullmatch, forms)):
            return place
    return None


def fits_alias(header: str, alias: str) -> bool:
    """Whether a header fits an alias, as `Order No.` fits `{order} {id}`."""
    return any(map(_compiled(alias).fullmatch, _forms(header, True)))


def has_words(header: str, alias: str) -> bool:
    """Whether some words that stand together in a header fit an alias."""
    words = spaced(header).split()
    runs = ("".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2))
    return any(map(_compiled(alias).fullmatch, runs))


def with_sign(header: list[str], sign: str) -> list[str]:
    """The columns that have one of the names under a key of signs.toml."""
    return [column for column in header if fits_alias(column, _SIGNS[sign])]


def matches(header: str, pattern: str) -> bool:
    """Whether a header fits a regular expression."""
    return any(re.fullmatch(pattern, form) for form in _forms(header, True))


def is_known(header: str) -> bool:
    return len(header) <= LONGEST_HEADER and fits_alias(header, _any_field())


@lru_cache(maxsize=4096)
def _forms(header: str, is_money: bool) -> list[str]:
    """The header, then without a remark in brackets, the prefix of its table or `in cents`."""
    # A repeated name is as good a match as the first, so that neither is taken on trust.
    header = without_accents(re.sub(r" \[\d+\]$", "", header))
    reduced = reduce(header)
    if is_money and currency_in(header):
        reduced = reduced[:-3]
    bare = re.sub(HARMLESS_REMARK, "", header.lower())
    forms = [reduced, reduce(bare), reduce(re.sub(TABLE_PREFIX, "", bare))]
    in_whole_units, is_in_cents = re.subn(IN_CENTS, "", spaced(header))
    return forms + _forms(in_whole_units, True) if is_money and is_in_cents else forms


def without_accents(text: str) -> str:
    """Writes a text in plain letters: `Nº` is `No` and `Größe` is `Grosse`."""
    letters = unicodedata.normalize("NFKD", text.translate(PLAIN_LETTERS))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    # Hangul's syllables came apart too, and are put together again.
    return unicodedata.normalize("NFC", bare)


@cache
def _compiled(alias: str) -> re.Pattern[str]:
    return re.compile(_as_regex(alias))


def _as_regex(alias: str) -> str:
    """Turns an alias into a regular expression.

    `ship/dispatch [date], left` is `(?:ship|dispatch)(?:date)?|(?:left)`.
    """
    return "|".join("".join(map(_word_as_regex, name.split())) for name in alias.split(","))


@cache
def _word_as_regex(word: str) -> str:
    choices = [
        _as_regex(WORDS[choice[1:-1]]) if choice.startswith("{") else without_accents(choice)
        for choice in word.strip("[]").split("/")
    ]
    group = f"(?:{'|'.join(choices)})"
    return f"{group}?" if word.startswith("[") else group


@cache
def _any_field() -> str:
    names = [alias for name in FIELDS for alias in [reduce(name), *of_field(name)]]
    names = [alias for alias in names if alias not in _VAGUE.values()]
    return ", ".join([*names, "{bare_promise}", "{bare_amount}"])
