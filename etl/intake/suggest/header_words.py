"""Takes a column's header apart into words, and finds the words of aliases that they stand for."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from etl import column_aliases

# Three letters are too few to go by, unless another word of the header bears them out.
SAME, MISSPELLED, SHORTENED, VERY_SHORTENED = 1.0, 0.92, 0.88, 0.76
LIKE_ENOUGH = 84
SHORTEST_MISSPELLED, SHORTEST_PART, SHORTEST_SHORTENED = 5, 4, 3
# A word of Chinese, Japanese or Korean says as much in two letters as others do in four.
DENSE_SCRIPT = "[\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
BETWEEN_WORDS = r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=\D)|(?<=\D)(?=\d)"

# For each of the header's words that is meant, by its place, how alike it is.
Match = dict[int, float]


@dataclass(frozen=True)
class HeaderWords:
    words: tuple[str, ...]
    # By the word of an alias that they stand for.
    matches: dict[str, Match]


@lru_cache(maxsize=4096)
def of(header: str) -> HeaderWords:
    """Splits a header: `QtyInBin` has the words qty, in and bin, and `orderqty` order and qty."""
    spelled = re.sub(r" \[\d+\]$", "", header[: column_aliases.LONGEST_HEADER])
    spelled = spelled.replace("#", " no ").replace("%", " pct ").replace("$", " amount ")
    apart = re.sub(BETWEEN_WORDS, " ", column_aliases.without_accents(spelled)).lower()
    words = [part for word in re.findall(r"[^\W_]+", apart) for part in _parts(word)]
    matches: dict[str, Match] = {}
    for place, word in enumerate(words):
        for meant, likeness in _meanings(word).items():
            if likeness > max(matches.get(meant, {}).values(), default=0):
                matches[meant] = {place: likeness}
        # An alias may write as one word what the header writes as two or three.
        for end in (place + 2, place + 3):
            if end <= len(words) and (joined := "".join(words[place:end])) in _vocabulary():
                matches[joined] = dict.fromkeys(range(place, end), SAME)
    return HeaderWords(tuple(words), matches)


def of_title(name: str) -> str:
    """Splits a file's name into words: `StockReport_03.csv` is `stock report csv`."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def is_known(word: str) -> bool:
    return word in _vocabulary()


def _parts(word: str) -> list[str]:
    """Splits a word that is made of others, as `podate`, `Auftragsmenge` and `订单编号` are."""
    if is_known(word) or len(word) < 2:
        return [word] if word else []
    for cut in range(len(word) - 2, 1, -1):
        if is_known(word[:cut]) and is_known(word[cut:]):
            return [word[:cut], word[cut:]]
    is_dense = re.search(DENSE_SCRIPT, word)
    if not is_dense and _misspelled(word):
        return [word]
    for size in range(len(word) - 1, (1 if is_dense else SHORTEST_PART) - 1, -1):
        for start in range(len(word) - size + 1):
            if (inside := word[start : start + size]) in _vocabulary():
                return [*_parts(word[:start]), inside, *_parts(word[start + size :])]
    return [word]


def _meanings(word: str) -> dict[str, float]:
    """The words of aliases that a header's word may stand for, each with its likeness."""
    if is_known(word):
        alike, likeness = [word], SAME
    elif alike := _misspelled(word):
        likeness = MISSPELLED
    else:
        alike = _shortened(word)
        likeness = SHORTENED if len(word) > SHORTEST_SHORTENED else VERY_SHORTENED
    return {meant: likeness for each in alike for meant in _vocabulary()[each]}


def _misspelled(word: str) -> list[str]:
    """The words that differ from this one by a letter or so, as a plural or a slip does."""
    if len(word) < SHORTEST_MISSPELLED:
        return []
    alike = process.extract(
        word, _sorted_vocabulary(), scorer=fuzz.ratio, score_cutoff=LIKE_ENOUGH, limit=None
    )
    return [whole for whole, _, _ in alike if whole[0] == word[0]]


def _shortened(word: str) -> list[str]:
    """The words that this one is the start of, or is without their vowels, as `dlvry` is."""
    if len(word) < SHORTEST_SHORTENED:
        return []
    with_its_letters = process.extract(
        word, _sorted_vocabulary(), scorer=LCSseq.similarity, score_cutoff=len(word), limit=None
    )
    lacks_vowels = re.fullmatch("[a-z][b-df-hj-np-tv-z]+", word)
    return [
        whole
        for whole, _, _ in with_its_letters
        if (whole.startswith(word) and len(word) >= SHORTEST_PART)
        or (lacks_vowels and whole[0] == word[0])
    ]


@cache
def _vocabulary() -> dict[str, set[str]]:
    """Every word that is known, with the words of aliases that it stands for."""
    without_names_of_lists = re.sub(r"\{\w+\}", " ", " ".join(column_aliases.everything()))
    plain = column_aliases.without_accents(without_names_of_lists)
    found = {word: {word} for word in re.findall(r"[^\s,/\[\]]+", plain)}
    for meant, words in column_aliases.SAME_AS.items():
        for word in column_aliases.without_accents(words).split():
            found.setdefault(word, {word}).add(meant)
    return found


@cache
def _sorted_vocabulary() -> list[str]:
    return sorted(_vocabulary())
