"""A live check is worth having only if a realistic mistake in the algorithm turns it red."""

import numpy as np
import pytest

import lso_viz
from lso_viz.core import eps_quadtree, graphs, keys, orderings, quadtree, shifts, walecki
from lso_viz.core.applications import pairs, sorted_orderings, spanners
from lso_viz.core.applications.dynamic import Adjacencies, ShortestAdjacency
from lso_viz.core.applications.sorted_orderings import SortedOrderings
from lso_viz.core.hashing import Climb, Cosine, Euclidean, Hyperplanes, Jaccard, MinHashes, Slabs, families, hash_tables
from lso_viz.core.hashing.climb import Best
from lso_viz.core.hashing.tables import bucket_mates
from lso_viz.core.hashing.tries import Trie
from lso_viz.core.neighbors import clipping, linkage, projections, scan, voronoi
from lso_viz.core.transport.buckets import Buckets
from lso_viz.core.transport.embedding import WeightedTree, aik_factor, mean_distances, mean_weights
from lso_viz.core.transport.grid import Nesting, ShiftedGrid, match_bottom_up
from lso_viz.core.transport.index import SetIndex
from lso_viz.core.transport.matching import chamfer_trips, greedy, hungarian, reach_free_hole
from lso_viz.lessons._transport import two_sets
from lso_viz.lessons.dimension_reduction.story import maps_of_example
from lso_viz.lessons.emd import bad_case, story
from lso_viz.lessons.emd_search import record
from lso_viz.lessons.sample_tree import distortion
from lso_viz.lessons.tree_embedding.fairness import shifts_are_uniform
from lso_viz.lessons.tree_weights import dimensions
from lso_viz.lessons.walecki import check as walecki_check
from lso_viz.lessons.walecki import study as walecki_study
from lso_viz.scenes.catalog import find_lesson
from tests.lessons.planting import plant

# The lesson, the function, a piece of its source, and what takes that piece's place.
ORDERINGS = [
    ("quadtree", quadtree._halving, "side_bits - low, 1)", "side_bits - low, 2)"),
    ("dfs-order", quadtree.Quadtree.boxes, "low + fractions", "low - fractions"),
    ("dfs-order", quadtree.Quadtree._grow, "np.append(0, ", "np.append(1, "),
    ("eps-quadtree", quadtree.Quadtree.__init__, "1, 0, position_in", "2, 0, position_in"),
    ("shifted-quadtrees", shifts.ShiftedQuadtrees.tree_root, "low - self.root", "low + self.root"),
    ("shifted-quadtrees", shifts.ShiftedQuadtrees.cell, "[row] - side", "[row] + side"),
    ("orderings", shifts.ShiftedQuadtrees.cell, "% (1 << side_bits)", "% (2 << side_bits)"),
    ("orderings", orderings.proven_eps, "return 2 *", "return 3 *"),
]
APPLICATIONS = [
    ("closest-pair", walecki.position_in_path, "items - path", "items + path"),
    ("nearest-neighbor", walecki.position_in_path, "np.minimum", "np.maximum"),
    ("spanner", walecki.position_in_path, "- (ahead > 0)", "+ (ahead > 0)"),
    ("spanner", shifts.shift_count, "+ 1\n", "+ 2\n"),
    ("closest-pair", pairs.scan_orderings, "orders[:, :-1], orders[:, 1:]", "orders[:, :-2], orders[:, 2:]"),
    ("closest-pair", pairs.scan_orderings, "orders[:, :-1], orders[:, 1:]", "orders[:, :-2], orders[:, 1:-1]"),
    ("closest-pair", pairs.scan_orderings, "is_red[left] == is_red[right]", "is_red[left] & is_red[right]"),
    ("closest-pair", pairs.scan_orderings, "min(pairs, key", "min(pairs[:2], key"),
    ("closest-pair", pairs.pair_lengths, "points.take(j, axis=0))", "points.take(j, axis=0)) ** 2"),
    ("closest-pair", ShortestAdjacency._note, "heapq.heappush(self._heap, ", "self._heap.append("),
    ("closest-pair", Adjacencies.insert, "self.red.add(new)", "pass"),
    ("closest-pair", ShortestAdjacency.sort_again, "heapq.heapify(self._heap)", "pass"),
    ("nearest-neighbor", sorted_orderings.neighbors_in, "ordering[place - 1]", "ordering[place - 2]"),
    ("nearest-neighbor", shifts.ShiftedQuadtrees.place, "self.offsets[:, None]", "0 * self.offsets[:, None]"),
    ("nearest-neighbor", shifts.ShiftedQuadtrees.place, "self.offsets[:, None]", "self.offsets[:, None] // 4 * 3"),
    ("nearest-neighbor", SortedOrderings.look_up, "for id in pair if", "for id in pair[:1] if"),
    ("spanner", spanners.join_successors, "range(1, faults + 2)", "range(1, max(faults + 1, 2))"),
    ("spanner", spanners.proof_route, "gaps = gaps_left(crossings)", "gaps = gaps_left(crossings)[:1]"),
    ("spanner", spanners.proof_route, "witness.side_bits - family.trees", "witness.side_bits - family.trees - 1"),
    ("spanner", graphs.kruskal, "np.argsort(weights, ", "np.argsort(weights.round(), "),
    ("spanner", graphs.kruskal, "members[large] += members[small]", "members[large] += [small]"),
    ("spanner", graphs.dijkstra, "length + weight < lengths[v]", "lengths[v] == np.inf"),
    ("spanner", Adjacencies.insert, "self._count(before, after, -1)", "pass"),
    ("spanner", Adjacencies.delete, "self._count(before, after, +1)", "pass"),
    ("spanner", Adjacencies.sort_again, "counts.tolist()", "[1] * len(counts)"),
]
NEIGHBORS = [
    ("voronoi", voronoi.cut_cell, "> 2 * reach", "> reach"),
    ("voronoi", voronoi.cut_cell, "rivals[few:]", "rivals[:0]"),
    ("voronoi", voronoi.cut_cell, "distance / 2", "distance / 2.01"),
    ("voronoi", voronoi.cut_cells, "margin * (box", "0 * (box"),
    ("voronoi", voronoi._claiming_a_corner, "/ 2 *", "/ 1.9 *"),
    ("voronoi", voronoi.nearest_first, "+ y**2", "+ 4 * y**2"),
    ("voronoi", voronoi.cut_cells, "<= 2 * reach_of", "<= 3 * reach_of"),
    ("voronoi", clipping.clip, "corner[3] if lost[here] else line", "line if lost[here] else corner[3]"),
    ("voronoi", clipping.reach_of, "max(", "min("),
    ("voronoi", scan.scan, "lengths(points - query)", "np.abs(points - query).sum(axis=1)"),
    ("single-linkage", linkage.merge_clusters, "combine(matrix[a], matrix[b])", "matrix[a].copy()"),
    ("single-linkage", linkage.merge_clusters, "matrix[a], matrix[live, a] = row, row[live]", "matrix[a] = row"),
    ("single-linkage", linkage.merge_clusters, "append(matrix[a, b])", "append(matrix[a, b] / 2)"),
    ("single-linkage", linkage.merge_clusters, "np.concatenate([members[a], members[b]])", "members[a]"),
    ("single-linkage", linkage._nearest_rows, "a = int(least.argmin())", "a = int(live[0])"),
    ("single-linkage", linkage._link, ".argmax()", ".argmin()"),
    ("dimension-reduction", scan.scan, 'near[measured[near].argsort(kind="stable")[:k]]', "near[:k]"),
    ("dimension-reduction", projections.pca, "points - center", "points"),
    ("dimension-reduction", projections.pca, ".T[:m]", ".T[::-1][:m]"),
    ("dimension-reduction", projections.random_projection, "/ math.sqrt(m)", "/ m"),
    ("dimension-reduction", projections.random_projection, "/ math.sqrt(m)", "/ math.sqrt(m + 1)"),
    ("dimension-reduction", projections.random_projection, "standard_normal", "random"),
    ("dimension-reduction", projections.distortion, "out=after)", "out=after) ** 2"),
    ("dimension-reduction", projections.jl_dimension, "4 * math.log(n)", "4 * math.log10(n)"),
    ("dimension-reduction", projections.ratio_band, '"probability")) / 2', '"probability")) / 1'),
    ("dimension-reduction", projections.jl_dimension, "eps**2 / 2", "eps**2 / 3"),
    ("dimension-reduction", projections.ratio_chance, "lgamma(a + 1)", "lgamma(a + 2)"),
    ("dimension-reduction", projections.Projection.__call__, "points - self.center", "points + self.center"),
]
HASHING = [
    ("lsh", Hyperplanes.draw, "standard_normal", "random"),
    ("lsh", Hyperplanes.bits, "> 0", "> 0.5"),
    ("lsh", Slabs.draw, "2 * rng", "0 * rng"),
    ("lsh", Slabs.symbols, "np.floor", "np.trunc"),
    ("lsh", MinHashes.draw, "1 << 32", "4"),
    ("lsh", families.hyperplane_collision, "2 / np.pi", "1 / np.pi"),
    ("lsh", families.some_of, "start : start + count", ":count"),
    ("lsh", hash_tables, "np.unique(codes,", "np.unique(codes[:, 1:],"),
    ("lsh", hash_tables, "in tables:", "in tables[-1:]:"),
    ("lsh", bucket_mates, "while len(left)", "while gap == 1"),
    ("lsh-trie", bucket_mates, "np.flatnonzero(continues)", "np.flatnonzero(continues)[1:-1]"),
    ("lsh-trie", Trie.new_pairs, "self.prefixes(depth + 1)", "self.entries"),
    ("lsh-trie", Climb.miss_chance, "(depth + 1)", "depth"),
    ("lsh-trie", Climb.miss_chance, "depth == self.depth", "False"),
    ("lsh-trie", Climb.visits, "number + 1", "number + 2"),
    ("lsh-trie", Climb.visits, "collision(best.limit)", "collision(best.distances[0])"),
    ("lsh-trie", Climb.visits, "miss <= self.delta", "miss <= 1 - self.delta"),
    ("lsh-trie", Climb.trie, "self.depth - start", "self.depth"),
    ("lsh-trie", Climb.trie, "self.rng", "np.random.default_rng(0)"),
    ("lsh-trie", Best.offer, "once[distances[once].argsort", "np.arange(len(pairs))[distances.argsort"),
    ("lsh-trie", Best.offer, "self.distances[-1]", "self.distances[0]"),
    ("lsh-trie", Best.offer, "found < self.limit", "found < 0.9 * self.limit"),
    ("lsh-trie", Jaccard.distances, "self.sizes[second] - shared", "self.sizes[second]"),
    ("lsh-trie", families.stripe_collision, "/ 2) / odd", "/ 4) / odd"),
    ("lsh-trie", Cosine.collision, "(distance)", "(distance / 4)"),
    ("lsh", Slabs.positions, "+ self.offsets", "- self.offsets"),
    ("lsh", Euclidean.placed, "- self.center", "+ self.center"),
    ("lsh", MinHashes.symbols, ".min(axis=1)", ".max(axis=1)"),
    ("lsh-trie", Slabs.bits, ">= 0.5", "< 0.5"),
    ("lsh-trie", Slabs.bits, "(points) / 2", "(points) / 3"),
    ("lsh-trie", families.minhash_bit_collision, "(distance)) / 2", "(distance)) / 3"),
    ("lsh-trie", families.stripe_collision, "1 / 2 + 4", "1 / 2 - 4"),
    ("lsh", families.hyperplane_collision, "2 / np.pi", "1.99 / np.pi"),
    ("lsh", families.minhash_collision, "1 - np", "1 - 0.99 * np"),
    ("lsh", families.slab_collision, "np.sqrt(2 * np.pi)", "2.5"),
    ("lsh", families.slab_collision, "-t * t / 2", "-t * t / 2.1"),
    ("lsh-trie", families.minhash_bit_collision, "1 + minhash", "0.99 + minhash"),
    ("lsh-trie", families.stripe_collision, "np.arange(1, 24, 2)", "np.arange(1, 4, 2)"),
    ("lsh-trie", families.stripe_collision, "t > 8", "t > 1"),
    ("lsh-trie", families.stripe_collision, "np.sqrt(2 / np.pi)", "0.75"),
]
TRANSPORT = [
    ("emd", greedy, "free[pile] = free[:, hole]", "free[pile]"),
    ("emd", greedy, "int(free.argmin())", "_ * len(costs) + int(free[_].argmin())"),
    ("emd", hungarian, "reach_free_hole(costs,", "reach_free_hole(costs**2,"),
    ("emd", hungarian, "costs[piles, hole_of]", "costs[hole_of, piles]"),
    ("emd", reach_free_hole, "tolls[holes] += amount", "pass"),
    ("emd", reach_free_hole, "budgets[piles] += amount", "budgets[pile] += amount"),
    ("emd", reach_free_hole, "shortfall <= ROUNDING", "shortfall <= 1e-1"),
    ("tree-embedding", match_bottom_up, "np.unique(nesting.shared)[::-1]", "np.unique(nesting.shared)"),
    (
        "tree-embedding",
        match_bottom_up,
        "np.abs(points[a] - points[b]).sum(axis=1)",
        "np.abs(points[a] - points[b]).max(axis=1)",
    ),
    ("tree-embedding", Nesting.cells, "self.shared < level", "self.shared < level - 1"),
    ("tree-embedding", ShiftedGrid.nest, "is_upper[::-1]", "is_upper[::-1, :, :1]"),
    ("tree-embedding", ShiftedGrid.names, "levels[:-1] - 1) >= 0.5", "levels[:-1]) >= 0.5"),
    ("tree-embedding", ShiftedGrid._anchor_inside, "- np.asarray(levels)", "- 2 * np.asarray(levels)"),
    ("tree-embedding", ShiftedGrid.__init__, "2 * len(box.low) * box.side", "2 * box.side"),
    ("tree-embedding", WeightedTree.paths, "np.minimum(levels, self.depth)", "levels"),
    ("tree-embedding", WeightedTree.distances, "weights_a + weights_b", "weights_a"),
    (
        "tree-embedding",
        WeightedTree.vector,
        "np.abs(np.bincount(places, counts.ravel()))",
        "(np.bincount(places, counts.ravel()) > 0)",
    ),
    ("tree-weights", mean_distances, "(last - first + 1)", "np.maximum(last - first, 1)"),
    ("tree-weights", mean_weights, "if has_split.any()", "if False"),
    ("tree-weights", aik_factor, "min(dimension,", "max(dimension,"),
    ("sample-tree", WeightedTree.paths, "self.omega_nodes[places] == sought", "self.omega_nodes[places] >= sought"),
    ("sample-tree", chamfer_trips, "order=1", "order=2"),
    ("emd-search", SetIndex.rerank, "if bound >= -best[0]", "if 2 * bound >= -best[0]"),
    ("emd-search", SetIndex.find, "np.sort(query, axis=0)", "query"),
    ("emd-search", SetIndex.emd, "order=1", "order=2"),
    ("emd-search", Buckets.elect, "+ 1) / np.maximum", "+ 1) * np.maximum"),
    ("emd-search", Buckets.elect, "// spans * spans", "// spans * spans + spans // 2"),
    ("emd", reach_free_hole, "+ tolls", "- tolls"),
    ("tree-embedding", Nesting.depth.fget, "(initial=-1)) + 1", "(initial=-1))"),
    ("tree-embedding", ShiftedGrid.__init__, "exponent - (", "exponent + ("),
    ("tree-embedding", ShiftedGrid.nest, "is_cut.argmax", "is_cut.argmin"),
    ("tree-embedding", WeightedTree.vector, "paths.levels <= 0", "paths.levels > 0"),
    ("tree-weights", aik_factor, "size**2", "size**3"),
    ("tree-embedding", ShiftedGrid.__init__, "below // 2", "below // 4"),
    ("tree-embedding", ShiftedGrid.__init__, "below // 2", "below * 49 // 100"),
    ("tree-embedding", ShiftedGrid.__init__, "below // 2", "min(above, below) // 2"),
    ("tree-embedding", ShiftedGrid.__init__, "Random(seed)", "Random(0)"),
    ("tree-embedding", ShiftedGrid.__init__, "source.getrandbits", "random.Random(seed).getrandbits"),
]
BUGS = ORDERINGS + APPLICATIONS + NEIGHBORS + HASHING + TRANSPORT
CACHES = two_sets._solved, bad_case._bad_case, story._from_the_zero, distortion._forest, dimensions.stretches
CACHES += maps_of_example, record.digit_index, record.look_up, shifts_are_uniform


@pytest.fixture
def forgetful():
    """What a lesson keeps must neither hide a bug nor carry it into another test."""
    for kept in CACHES:
        kept.cache_clear()
    yield
    for kept in CACHES:
        kept.cache_clear()


@pytest.mark.usefixtures("forgetful")
@pytest.mark.parametrize(("name", "function", "right", "wrong"), BUGS, ids=[f"{bug[0]}: {bug[3]}" for bug in BUGS])
def test_a_planted_bug_turns_the_check_red(name, function, right, wrong, monkeypatch):
    plant(function, right, wrong, monkeypatch)
    assert not all(lso_viz.lesson(name, preset=preset.name).check.passed for preset in find_lesson(name).presets)


def off_by_one(function):
    return lambda *arguments: function(*arguments) + 1


@pytest.mark.parametrize(
    ("lesson", "module", "name", "bug"),
    [
        ("quadtree", quadtree, "_crowded", lambda crowded: lambda *cells: crowded(*cells)[:2]),
        ("quadtree", quadtree.Quadtree, "boxes", lambda boxes: lambda tree: (boxes(tree)[0], 2 * boxes(tree)[1])),
        ("dfs-order", keys, "subcell_numbers", lambda numbers: lambda *cell: numbers(*cell) & 1),
        ("dfs-order", quadtree, "depth_first", lambda order: lambda *tree, **how: order(*tree, **how)[::-1]),
        ("shifted-quadtrees", shifts, "common_cell_bits", off_by_one),
        ("shifted-quadtrees", shifts, "common_cell_bits", lambda bits: lambda *pair: np.maximum(bits(*pair) - 1, 0)),
        ("shifted-quadtrees", shifts, "depth_first", lambda order: lambda cells, top: order(cells, top - 1)),
        ("eps-quadtree", eps_quadtree, "grid_bits", off_by_one),
        ("walecki", walecki_study, "walecki_paths", lambda paths: lambda n: np.roll(paths(n), 1, axis=1)),
        ("walecki", walecki_check, "path_joining", lambda join: lambda a, b, n: join(a, b + 1, n)),
        ("orderings", orderings, "owning_tree", lambda owner: lambda level, stride: owner(level + 1, stride)),
        ("orderings", orderings, "path_joining", lambda join: lambda a, b, n: (join(a, b, n) + 1) % (n // 2)),
    ],
)
def test_a_small_bug_turns_the_live_check_red(monkeypatch, lesson, module, name, bug):
    # This also imports the lesson, which would otherwise import the bug and keep it for later tests.
    assert lso_viz.lesson(lesson).check.passed
    monkeypatch.setattr(module, name, bug(getattr(module, name)))
    assert not lso_viz.lesson(lesson).check.passed
