"""Group texts that are copies of one another but for a few words.

A word weighs its information in bits, so what most texts share counts for little. MinHash
(Broder, 1997) proposes pairs, and each pair is then checked exactly.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import count
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, vstack
from scipy.sparse.csgraph import connected_components

from inductive_bias.datasets_scripts.tables.examples import Indices, Mask, incidence
from inductive_bias.datasets_scripts.tables.words import SPACELESS_LETTER, WORD, fold

SIMILARITIES = (0.65, 0.8, 0.9)
"""The share of the longer text's bits that two texts must have in common.

Texts from one template link up in long chains. A group that is such a chain gets the next value.
"""
_BITS_BEYOND_CHANCE = 8
_BANDS, _HASHES_A_BAND = 12, 3
_BLOCK_ROWS, _BLOCK_PAIRS = 100_000, 20_000
_THREADS = 2
"""Arrow and numpy work outside Python's lock. Each thread holds a block in memory."""

Floats = NDArray[np.float32]
T = TypeVar("T", bound=np.generic)


def _pieces(texts: Sequence[str]) -> tuple[pa.DictionaryArray, NDArray[np.int32]]:
    """Arrow splits at spaces, so that Python looks at each distinct piece only once."""
    pieces = pc.ascii_split_whitespace(pa.array(texts, pa.string()))
    return pieces.flatten().dictionary_encode(), pieces.offsets.to_numpy()


def _words_by_row(texts: Sequence[str], pool: Executor) -> tuple[csr_array, list[str]]:
    parts = (texts[start : start + _BLOCK_ROWS] for start in range(0, len(texts), _BLOCK_ROWS))
    encoded, offsets = zip(*pool.map(_pieces, parts), strict=True)
    encoded = pa.chunked_array(encoded).unify_dictionaries().chunks
    numbers: dict[str, int] = defaultdict(count().__next__)
    distinct = encoded[0].dictionary.to_pylist()
    in_pieces = [[numbers[word] for word in WORD.findall(fold(piece))] for piece in distinct]
    words = incidence(in_pieces, len(numbers)).astype(bool)

    def block(pieces: pa.DictionaryArray, ends: NDArray[np.int32]) -> csr_array:
        cells = (np.ones(len(pieces), bool), pieces.indices.to_numpy(), ends)
        return csr_array(cells, (len(ends) - 1, len(distinct))) @ words

    return vstack(list(pool.map(block, encoded, offsets)), format="csr"), list(numbers)


def _signatures(words: csr_array, weights: Floats, pool: Executor) -> NDArray[np.uint32]:
    """For each hash, the word of a row that wins a race in which heavier words are faster."""
    hashes = _BANDS * _HASHES_A_BAND
    times = np.random.default_rng(0).standard_exponential((len(weights), hashes), np.float32)
    times /= np.maximum(weights, 1e-6)[:, None]
    lengths = np.diff(words.indptr)
    by_length = np.argsort(-lengths, kind="stable")
    signatures = np.empty((len(lengths), hashes), np.float32)

    def race(rows: Indices) -> None:
        best = np.full((len(rows), hashes), np.inf, np.float32)
        starts = words.indptr[rows]
        longer = np.searchsorted(-lengths[rows], -np.arange(lengths[rows[0]]))
        for place, many in enumerate(longer):
            runners = times.take(words.indices[starts[:many] + place], axis=0)
            np.minimum(best[:many], runners, out=best[:many])
        signatures[rows] = best

    list(pool.map(race, (by_length[n : n + 4096] for n in range(0, len(lengths), 4096))))
    return signatures.view(np.uint32)


def _for_pairs(
    measure: Callable[[Indices, Indices], NDArray[T]],
    first: Indices,
    second: Indices,
    pool: Executor,
) -> NDArray[T]:
    blocks = (np.array_split(side, 1 + len(side) // _BLOCK_PAIRS) for side in (first, second))
    return np.concatenate(list(pool.map(measure, *blocks)))


def _likely_pairs(signatures: NDArray[np.uint32], pool: Executor) -> tuple[Indices, Indices]:
    rows, hashes = signatures.shape
    mix = np.random.default_rng(1).integers(1, 2**63, _HASHES_A_BAND, dtype=np.uint64)

    def in_band(start: int) -> Indices:
        bucket = (signatures[:, start : start + _HASHES_A_BAND] @ mix) >> 16
        # One more hash orders each bucket, so that in a crowded one the copies are neighbours.
        order = np.argsort((bucket << 16) | (signatures[:, start - 1] & 0xFFFF))
        same = np.flatnonzero(np.diff(bucket[order]) == 0)
        first, second = order[same], order[same + 1]
        return np.asarray(np.minimum(first, second) * rows + np.maximum(first, second))

    def are_alike(first: Indices, second: Indices) -> Mask:
        return np.asarray(3 * (signatures[first] == signatures[second]).sum(axis=1) >= hashes)

    # Sorting is many times faster here than np.unique, which would fill a hash table.
    pairs = np.sort(np.concatenate(list(pool.map(in_band, range(0, hashes, _HASHES_A_BAND)))))
    first, second = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], rows)
    alike = _for_pairs(are_alike, first, second, pool)
    return first[alike], second[alike]


def near_duplicates(texts: Sequence[str], distinct: Indices) -> Indices:
    """For each of the `distinct` rows, the place among them of the first row of its group."""
    with ThreadPoolExecutor(_THREADS) as pool:
        # Texts are read several times faster in the order in which they lie in memory.
        in_order, places = np.unique(distinct, return_inverse=True)
        words, names = _words_by_row([texts[row] for row in in_order.tolist()], pool)
        return _leaders(words[places], names, pool)


def _leaders(words: csr_array, names: Sequence[str], pool: Executor) -> Indices:
    rows = np.arange(words.shape[0])
    frequency = np.bincount(words.indices, minlength=words.shape[1])
    weights = np.log2(len(rows) / frequency).astype(np.float32)
    # Where a script has no spaces, a word is about two letters.
    weights[[bool(SPACELESS_LETTER.match(name)) for name in names]] /= 2
    bits = np.maximum(words @ weights, 1e-6)
    # Sorted, so that the order of the file changes nothing.
    repeated = sorted(np.flatnonzero(frequency > 1).tolist(), key=names.__getitem__)
    words, weights = words[:, repeated], weights[repeated]
    # Short texts from a small vocabulary are alike by chance.
    enough = np.log2(len(rows)) + _BITS_BEYOND_CHANCE
    able = np.flatnonzero(words @ weights >= np.maximum(enough, SIMILARITIES[0] * bits))
    signatures = _signatures(words[able], weights, pool)
    first, second = (able[side] for side in _likely_pairs(signatures, pool))

    def shared_bits(first: Indices, second: Indices) -> Floats:
        return np.asarray((words[first] * words[second]) @ weights)

    shared = _for_pairs(shared_bits, first, second, pool)
    similarity = (shared >= enough) * shared / np.maximum(bits[first], bits[second])

    leaders, undecided = rows.copy(), np.ones(len(rows), bool)
    for least in SIMILARITIES:
        linked = (similarity >= least) & undecided[first]
        links = coo_array((linked[linked], (first[linked], second[linked])), (len(rows),) * 2)
        _, group = connected_components(links, directed=False)
        leader = np.unique(group, return_index=True)[1][group]
        members = np.flatnonzero(leader != rows)
        to_leader = _for_pairs(shared_bits, members, leader[members], pool)
        to_leader /= np.maximum(bits[members], bits[leader[members]])
        slack = np.bincount(group[members], to_leader - SIMILARITIES[0], len(rows))
        undecided = slack[group] < 0
        tight = members[~undecided[members]]
        leaders[tight] = leader[tight]
    return leaders
