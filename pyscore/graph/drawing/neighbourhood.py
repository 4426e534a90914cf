"""A drawing of one node and its own edges, narrow enough to read however many there are."""

from collections.abc import Sequence

from pyscore.graph.drawing.layout import BEND_GAP, Spot
from pyscore.graph.drawing.scene import USUAL_WIDTH, Scene, arrange
from pyscore.graph.edges import GraphParts


def arrange_around(star: GraphParts, centre: str, among: Sequence[str]) -> Scene:
    """Neighbours that would not fit in a row stand in two columns, and their edges run between those."""
    plain = arrange(star, among=among)
    _, _, width, _ = plain.frame
    if width <= USUAL_WIDTH:
        return plain
    above = [tail for tail, head in plain.routes if head == centre]
    below = [head for tail, head in plain.routes if tail == centre]
    spots, bends = {centre: Spot(0.0, 0)}, {}
    for direction, names in ((-1, above), (1, below)):
        rows = (len(names) + 1) // 2
        for at, name in enumerate(names):
            side, distance = (-1, 1)[at % 2], at // 2 + 1
            # The farther a node, the nearer to the middle its edge runs, so that none cross.
            lane = side * BEND_GAP * (rows - distance + 0.5)
            spots[name] = Spot(side * (BEND_GAP * rows + plain.boxes[name].width / 2), direction * distance)
            edge = (name, centre) if direction < 0 else (centre, name)
            bends[edge] = {direction * layer: lane for layer in range(1, distance)}
    return arrange(star, plain._replace(spots=spots, bends=bends), among)
