"""How close a column's header comes to an alias, word by word and in any order.

`Qty (Ordered)` and `ORD_QNTY` are close to `ordered {qty}`. `Ordered Qty Cost` is not, because the
word that is left over changes the meaning.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from statistics import fmean

from etl import column_aliases
from etl.intake.suggest import header_words
from etl.intake.suggest.header_words import HeaderWords, Match

CLOSE_ENOUGH, VERY_CLOSE = 0.7, 0.85
# What a word costs that the alias does not account for. One that other aliases have says more
# against a match than an unknown one does.
PER_FILLER, PER_UNKNOWN_WORD, PER_KNOWN_WORD = 0.02, 0.13, 0.23
# An alias of one word, such as `date`, says little by itself. Before another word, as in
# `Customer Market`, it only qualifies that.
FOR_A_SINGLE_WORD, FOR_A_QUALIFIER = 0.08, 0.2
PER_RANK = 0.004


@dataclass(frozen=True)
class _Slot:
    """One word of a name, such as `[ship/{deliver}]`."""

    choices: tuple[str, ...]
    is_optional: bool


@lru_cache(maxsize=65536)
def to_field(header: str, name: str, dataset: str = "") -> float:
    """How close a header comes to any of a field's names, from 0 to 1."""
    aliases = column_aliases.for_close_matches(name, dataset)
    return max(to_alias(header, alias) - PER_RANK * rank for rank, alias in enumerate(aliases))


def to_alias(header: str, alias: str) -> float:
    words = header_words.of(header)
    return max((_score(words, match) for match in _matches(words, alias)), default=0)


def has(header: str, alias: str) -> bool:
    """Whether a header has the words of an alias, whatever others it has."""
    return bool(_matches(header_words.of(header), alias))


def _score(words: HeaderWords, match: Match) -> float:
    matched = {words.words[place] for place in match}
    costs = {place: _cost(word) for place, word in enumerate(words.words) if word not in matched}
    score = fmean(match.values()) - sum(costs.values())
    if len(match) > 1:
        return score
    is_followed = any(place > max(match) and cost > PER_FILLER for place, cost in costs.items())
    return score - (FOR_A_QUALIFIER if is_followed else FOR_A_SINGLE_WORD)


@lru_cache(maxsize=4096)
def _cost(word: str) -> float:
    """What a header's word takes off a match that does not account for it."""
    if (len(word) == 1 and word.isascii()) or has(word, "{filler}"):
        return PER_FILLER
    if has(word, "{changes_the_meaning}"):
        return 1
    return PER_KNOWN_WORD if header_words.is_known(word) else PER_UNKNOWN_WORD


def _matches(words: HeaderWords, alias: str) -> list[Match]:
    """For each name of the alias that the header has, the header's words that make it up."""
    if _words_in(alias).isdisjoint(words.matches):
        return []
    return [match for name in _names(alias) if (match := _match_of_name(words, name))]


def _match_of_name(words: HeaderWords, name: tuple[_Slot, ...]) -> Match:
    found: Match = {}
    # The words that may be left out must not take those that are needed.
    for slot in sorted(name, key=lambda slot: slot.is_optional):
        candidates = [match for each in slot.choices for match in _matches_of_choice(words, each)]
        free = [match for match in candidates if slot.is_optional or found.keys().isdisjoint(match)]
        if not (free or slot.is_optional):
            return {}
        found |= max(free, key=lambda match: sum(match.values()), default={})
    return found


def _matches_of_choice(words: HeaderWords, choice: str) -> list[Match]:
    if choice.startswith("{"):
        return _matches(words, column_aliases.WORDS[choice[1:-1]])
    return [words.matches[choice]] if choice in words.matches else []


@cache
def _names(alias: str) -> list[tuple[_Slot, ...]]:
    return [
        tuple(map(_slot, name.split())) for name in column_aliases.without_accents(alias).split(",")
    ]


def _slot(word: str) -> _Slot:
    choices = tuple(word.strip("[]").split("/"))
    # A list such as `of_order` may consist of nothing but words that can be left out.
    can_be_empty = any(
        all(slot.is_optional for slot in name)
        for choice in choices
        if choice.startswith("{")
        for name in _names(column_aliases.WORDS[choice[1:-1]])
    )
    return _Slot(choices, word.startswith("[") or can_be_empty)


@cache
def _words_in(alias: str) -> frozenset[str]:
    choices = {choice for name in _names(alias) for slot in name for choice in slot.choices}
    of_lists = [_words_in(column_aliases.WORDS[each[1:-1]]) for each in choices if each[0] == "{"]
    return frozenset(choices).union(*of_lists)
