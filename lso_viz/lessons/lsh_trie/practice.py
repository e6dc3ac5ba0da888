"""Practice: climb two tries by hand, and fool a search whose random cuts can be seen."""

from collections.abc import Generator, Sequence
from itertools import pairwise

import numpy as np

from lso_viz.core.hashing import Climb, Euclidean
from lso_viz.core.hashing.climb import Visit
from lso_viz.core.inputs import Floats, Ints
from lso_viz.data.scattered import named, scattered
from lso_viz.figures.palette import CHANGE, FAINT, INK, STRUCTURE
from lso_viz.figures.panel import TITLE_HEIGHT, Layer
from lso_viz.figures.sheet import HEADING, row_heights, sheet, spots
from lso_viz.lessons._all_pairs import euclidean_distances
from lso_viz.lessons._examples import ROOT
from lso_viz.lessons._hashing.views import pair_ids
from lso_viz.lessons.lsh_trie.drawing import ITEM_DROP, TrieDrawing
from lso_viz.lessons.lsh_trie.panels import PANEL_HEIGHT, Scoreboard
from lso_viz.story.lesson import Run
from lso_viz.story.practice import Challenge, Drill, Example, Move, Moves, Verdict
from lso_viz.story.storyboard import Layers, Storyboard
from lso_viz.story.walkthrough import Walkthrough
from lso_viz.story.words import listed

POINTS, WANTED, DEPTH, DELTA, WIDTH = 6, 2, 3, 0.2, 13.0
PAIRS = np.column_stack(np.triu_indices(POINTS, 1))
RULE = "(1 − Pⁱ)ʲ · (1 − Pⁱ⁺¹)²⁻ʲ"


def climb_of(points: Floats, seed: int) -> Climb:
    return Climb(Euclidean(points, WIDTH), WANTED, DELTA, DEPTH, 2, seed)


def example(random: np.random.Generator) -> Example | None:
    """A climb that leaves the leaves and improves a full list, with no tie and no close call for the rule."""
    points, seed = scattered(random, POINTS, gap=1), int(random.integers(100))
    climb = climb_of(points, seed)
    visits = list(climb.visits())
    limits = {visit.distances[-1] for visit in visits if visit.p is not None}
    is_clear = len(set(euclidean_distances(points).round(2))) == len(PAIRS)
    is_clear &= all(abs(visit.miss - DELTA) > 0.02 for visit in visits)
    is_good = is_clear and 3 <= len(visits) <= 5 and len(limits) > 1 and climb.comparisons < len(PAIRS)
    return Example(named(points), {"seed": seed}, ROOT) if is_good else None


def table_of_pairs(run: Run, climb: Climb) -> list[Layer]:
    """What comparing each pair would find."""
    panel, found = sheet("Look a pair up here", 300, PANEL_HEIGHT), euclidean_distances(run.points)
    heights, pitch = row_heights(panel, len(PAIRS))
    cells = [
        (f"{run.names[i]}–{run.names[j]}", f"{distance:.2f}", f"{climb.space.collision(distance):.3f}")
        for (i, j), distance in zip(PAIRS, found, strict=True)
    ]
    columns = np.array([60, 155, 240])
    rows = panel.boxes(spots(10, heights - pitch / 2), spots(290, heights + pitch / 2), None, FAINT, 1)
    return [
        rows.linked("pair", pair_ids(PAIRS)),
        panel.text(spots(columns, HEADING / 2), ["pair", "distance", "P"], STRUCTURE, 15),
        panel.text(spots(columns, heights[:, None]), np.ravel(cells), INK, 16),
    ]


def compare(
    board: Storyboard, drawing: TrieDrawing, visit: Visit, names: Sequence[str]
) -> Generator[Move, int, list[int]]:
    """The student finds each node that brings new pairs. Returns the ids of those pairs."""
    trie, depth, where = drawing.trie, visit.depth, f"Trie {visit.trie + 1}, depth {visit.depth}"
    places, bounds = np.hstack([np.empty((2, 0), np.int64), *trie.new_pairs(depth)]).T, trie.buckets(depth)
    joining = drawing.joining(depth).tolist()

    def pairs_at(node: int) -> str:
        pairs = trie.rows[places[(bounds[node] <= places[:, 0]) & (places[:, 0] < bounds[node + 1])]]
        return ", ".join(f"{names[i]}–{names[j]}" for i, j in np.sort(pairs))

    def why_not(node: int) -> str:
        if node in joining:
            return "You have compared that node's pairs already."
        if bounds[node + 1] - bounds[node] == 1:
            return f"That node holds only {names[trie.rows[bounds[node]]]}, so it has no pair."
        return "That node has one child, so its pairs were all compared one level down."

    left = joining
    while left:
        node = yield Move(
            prompt=f"{where}: click a node that brings new pairs.",
            kind="node",
            right=left,
            why_not=why_not,
            done=lambda node: f"{where}: compare {pairs_at(node)}.",
            hint="Which leaf holds more than one point?" if depth == DEPTH else "Which node has two children?",
            layers=drawing.panel.dots(drawing.at(depth), FAINT, 15, "square", CHANGE, 2).raised(2).linked("node"),
        )
        left = [other for other in left if other != node]
        board.keep(drawing.panel.dots(drawing.at(depth)[node], CHANGE, 15, "square").raised(3).named("compared"))
    return [int(each) for each in pair_ids(trie.rows[places])]


def find_the_limit(visit: Visit, compared: list[int], names: Sequence[str]) -> Move:
    best: Ints = pair_ids(visit.pairs)

    def why_not(pair: int) -> str:
        if pair not in compared:
            return "That pair has not been compared, so the search does not know its distance."
        return "That is the closest so far." if pair == best[0] else "Two pairs that were compared are closer."

    return Move(
        prompt="The top 2 have changed. In the table, click the second closest pair compared so far: it sets P.",
        kind="pair",
        right=[int(best[-1])],
        why_not=why_not,
        done=lambda _: f"The second closest pair is now {listed(names, visit.pairs[-1])}, so P = {visit.p:.3f}.",
        hint="Look up only the pairs under the nodes that you have marked.",
    )


def decide(climb: Climb, visit: Visit) -> Move:
    choices = ["Stop", "Read trie 2 at this depth", "Climb one level"]
    right = 0 if visit.stops else 1 + visit.trie
    reason = "There are not yet two pairs in hand"
    if visit.p is not None:
        sign = "at most" if visit.stops else "more than"
        reason = f"With P = {visit.p:.3f} the risk is {visit.miss:.2f}, which is {sign} δ = {climb.delta}"

    def why_not(choice: int) -> str:
        if 0 in (choice, right):
            return f"{reason}."
        return "Trie 2 has been read at this depth." if visit.trie else "Both tries are read before the search climbs."

    finding = "" if visit.compared else ", and brings no new pair"
    return Move(
        prompt=f"Trie {visit.trie + 1} has been read at depth {visit.depth}{finding}. What next?",
        choices=choices,
        right=[right],
        why_not=why_not,
        done=lambda _: f"After trie {visit.trie + 1} at depth {visit.depth}: {choices[right].lower()}. {reason}.",
        hint=f"If two pairs are in hand, put i = {visit.depth} and j = {visit.trie + 1} into the rule.",
    )


def climb_by_hand(run: Run, board: Storyboard) -> Moves:
    climb = climb_of(run.points, run.settings["seed"])
    visits, table, scores = list(climb.visits()), table_of_pairs(run, climb), Scoreboard(climb, run.names)
    panel, bottom = sheet("The tries", 690, PANEL_HEIGHT), PANEL_HEIGHT - TITLE_HEIGHT - ITEM_DROP - 12
    drawings = [TrieDrawing(panel, climb.trie(j), 50 + 330 * j, 350 + 330 * j, 44, bottom) for j in (0, 1)]
    board.stage(panel, table[0].panel, scores.panel)
    board.keep(table, scores.always, [drawing.whole(run.names) for drawing in drawings], drawings[0].depth_labels())
    board.keep(panel.text(spots((30, 200, 530), 14), ["depth", "trie 1", "trie 2"], STRUCTURE, 16))
    board.keep(scores.remark(f"stop if  {RULE}  ≤  δ = {DELTA}"))
    compared: list[int] = []
    top: Layers = []
    for before, visit in pairwise([None, *visits]):
        assert visit is not None
        board.keep(level := drawings[visit.trie].level(visit.depth))
        compared = compared + (yield from compare(board, drawings[visit.trie], visit, run.names))
        if visit.p is not None and (before is None or visit.p != before.p):
            yield find_the_limit(visit, compared, run.names)
        board.drop(top)
        board.keep(top := scores.top(visit))
        yield decide(climb, visit)
        board.drop(level)
    first, second = (listed(run.names, pair) for pair in visits[-1].pairs)
    return f"The answer is {first}, then {second}. It took {climb.comparisons} comparisons, against {len(PAIRS)}."


def judge_the_miss(run: Run, walkthrough: Walkthrough) -> Verdict:
    found, least = walkthrough.results["pairs"]["distance"][0], float(euclidean_distances(run.points).min())
    return Verdict(
        bool(walkthrough.check.miss),
        f"The search returns a pair at distance {run.length(found)}, and the closest is at {run.length(least)}.",
    )


_TASK = (
    f"Find the k = {WANTED} closest pairs. Go up from depth {DEPTH}, reading both tries at each depth. After trie j at "
    f"depth i, take the P of the second closest pair so far, and stop if {RULE} ≤ {DELTA}. At depth {DEPTH}, leave out "
    "the second factor."
)

DRILL = Drill(
    title="Climb two tries",
    task=_TASK,
    on_paper=f"{_TASK} For each visit, write down the new pairs, P and the risk. Where does the search stop?",
    example=example,
    moves=climb_by_hand,
)

CHALLENGES = [
    Challenge(
        name="fool",
        title="Fool the search",
        task="This search wants the closest pair, and has one trie, whose cuts you can see. Move points so that it "
        "returns the wrong pair.",
        hint="Eve and Fay share a leaf, and are close enough to stop the search there. Who could be closer, unseen?",
        start=Example(settings={"k": 1, "tries": 1, "recall": 0.5}, root=ROOT),
        step="code",
        judge=judge_the_miss,
        solution={6: (1.9, 2.4)},
        why="The promise is for points that are fixed before the cuts are drawn. Whoever sees the cuts can always "
        "put a close pair across one.",
    )
]
