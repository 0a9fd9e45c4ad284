"""Force layouts for a few hundred vertices, in which communities form clusters."""

import numpy as np
from scipy.spatial.distance import cdist, pdist

from studies.graph.algorithms.digraph import Digraph, FloatArray, Int32Array

STEPS = 120
# The longest move of the first step, as a share of the radius. It shrinks to nothing by the last.
FIRST_MOVE = 0.2
# Each pull is relative to the one toward the centre, which alone would spread the vertices evenly.
LINK_PULL = 1.2
# By number of dimensions. Clusters in a ball hide each other unless tight; in a disc they need space.
COMMUNITY_PULL = {2: 0.5, 3: 4}
# Links between communities count for less, or the hubs would draw all clusters into one.
CROSSING_LINK_WEIGHT = 0.2
# Added to squared distances, to keep the push between two close vertices finite.
SOFTENING = 1e-4
VIEWS_TRIED = 300


def layout_3d(graph: Digraph, communities: Int32Array, seed: int) -> FloatArray:
    """A point in the unit ball for each vertex. `communities` holds each vertex's label."""
    points = _force_layout(graph, communities, np.ones(graph.vertex_count), seed, dimensions=3)
    return _turned_to_the_front(points, communities, seed)


def layout_2d(graph: Digraph, communities: Int32Array, room: FloatArray, seed: int) -> FloatArray:
    """A point in the unit disc for each vertex, with free space around it in proportion to its `room`."""
    return _force_layout(graph, communities, room, seed, dimensions=2)


def _turned_to_the_front(points: FloatArray, communities: Int32Array, seed: int) -> FloatArray:
    """Turn the ball so that, seen along the third axis, its communities hide each other least."""
    centres = np.array([points[communities == label].mean(axis=0) for label in np.unique(communities)])
    if len(centres) < 2:
        return points
    turns = np.linalg.qr(np.random.default_rng(seed % 2**64).normal(size=(VIEWS_TRIED, 3, 3))).Q
    return np.asarray(points @ min(turns, key=lambda turn: np.sum(1 / (pdist(centres @ turn[:, :2]) ** 2 + SOFTENING))))


def _force_layout(graph: Digraph, communities: Int32Array, room: FloatArray, seed: int, dimensions: int) -> FloatArray:
    count = graph.vertex_count
    if count < 2:
        return np.zeros((count, dimensions))
    springs = _springs(graph, communities, COMMUNITY_PULL[dimensions])
    charges = room / room.sum()
    points = _starting_points(communities, seed, dimensions)
    for longest_move in np.linspace(FIRST_MOVE, 0, STEPS, endpoint=False):
        # Like charges in a bowl settle at an even density, which is what fills the ball.
        squared = cdist(points, points, "sqeuclidean") + SOFTENING
        repulsion = charges / (squared * np.sqrt(squared) if dimensions == 3 else squared)
        attraction = springs - repulsion
        forces = attraction @ points - (attraction.sum(axis=1, keepdims=True) + 1) * points
        strengths = np.linalg.norm(forces, axis=1, keepdims=True)
        points += forces * longest_move / np.maximum(strengths, 1)
    points -= (points.max(axis=0) + points.min(axis=0)) / 2
    return np.asarray(points / np.linalg.norm(points, axis=1).max())


def _springs(graph: Digraph, communities: Int32Array, community_pull: float) -> FloatArray:
    """How strongly the vertex of each row is drawn to the vertex of each column."""
    together = communities[:, np.newaxis] == communities
    links = graph.undirected().toarray()
    # Dividing by degree gives a hub and a leaf the same total pull, so dense graphs do not collapse.
    degrees = np.maximum(links.sum(axis=1, keepdims=True), 1)
    along_links = links * np.where(together, 1, CROSSING_LINK_WEIGHT) / degrees
    to_community = together / together.sum(axis=1, keepdims=True)
    return np.asarray(LINK_PULL * along_links + community_pull * to_community)


def _starting_points(communities: Int32Array, seed: int, dimensions: int) -> FloatArray:
    """Start each community in a spot of its own, since clusters cannot pass through each other later."""
    random = np.random.default_rng(seed % 2**64)
    labels, members = np.unique(communities, return_inverse=True)
    centres = random.uniform(-0.5, 0.5, (len(labels), dimensions))
    return centres[members] + random.uniform(-0.1, 0.1, (len(communities), dimensions))
