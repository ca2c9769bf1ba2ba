"""The solids, and which of them a rat in each cell can touch or be nearest to."""

import numpy as np

from rodent.engine.kernels.movement import SIGHT_CM
from rodent.engine.kernels.world_layout import ALWAYS, NEAR_CELL, ODOUR, Array, Grid, Obstacles
from rodent.engine.tables.air import WALL_SEAL
from rodent.engine.tables.cells import (
    corner_distance,
    distances_to,
    gates_of,
    pack_boxes,
    pairs_within,
    spans,
)
from rodent.geometry import Plan
from rodent.schemas import Material, MaterialName


def door_gates(plan: Plan) -> dict[str, int]:
    """Return each door's column in `State.shut`."""
    return {door.id: gate for gate, door in enumerate(plan.arena.doors, start=1)}


def pack_solids(plan: Plan, materials: dict[MaterialName, Material]) -> Array:
    solids = pack_boxes([solid.box for solid in plan.solids])
    gates = door_gates(plan)
    walls: dict[str | int, int] = {}
    solids["wall"] = [walls.setdefault(s.wall or n, n) for n, s in enumerate(plan.solids)]
    solids["gate"] = [gates[solid.door] if solid.door else 0 for solid in plan.solids]
    solids["gate_bit"] = np.where(solids["gate"], 2 << solids["gate"] % 31, ALWAYS)
    solids["top"] = [solid.height for solid in plan.solids]
    solids["passes"] = [
        (
            made_of.light_transmission,
            made_of.sound_transmission,
            WALL_SEAL * made_of.odour_transmission,
        )
        for made_of in (materials[solid.material] for solid in plan.solids)
    ]
    solids["passes"][plan.seals, ODOUR] = 0
    return solids


def build_obstacles(grid: Grid, solids: Array, radius: float) -> Obstacles:
    slack = corner_distance(grid)
    stride = max(radius, slack)
    sight = radius + max(SIGHT_CM, stride) + slack
    nearest = distances_to(grid, solids[solids["gate"] == 0], sight)
    may_be_nearest = np.minimum(nearest + 2 * slack, sight)
    listed_to = np.maximum(may_be_nearest, radius + stride + slack)
    pairs = pairs_within(grid, solids, listed_to)
    cell, box, distance = pairs["cell"], pairs["box"], pairs["distance"]

    # Out of sight of all solids, any fixed one will do as the likeliest: the first is.
    cells = np.zeros(len(nearest), NEAR_CELL)
    is_nearest = (distance == nearest[cell]) & (solids["gate"][box] == 0)
    np.maximum.at(cells["likeliest"], cell[is_nearest], box[is_nearest])
    further = distance > may_be_nearest[cell]
    rivals = ~further & (box != cells["likeliest"][cell])
    cells["first"], cells["last"] = spans(cell, len(cells))
    cells["nearest_last"] = cells["first"] + np.bincount(cell[rivals], minlength=len(cells))
    cells["gates"] = gates_of(solids["gate_bit"][box[rivals]], cell[rivals], len(cells))
    np.minimum.at(listed_to, cell[further], distance[further])
    cells["beyond"] = np.floor((listed_to - slack) * 64) / 64  # rounded down, to fit 32 bits
    listed = box[np.argsort(cell * 2 + ~rivals, kind="stable")]
    return Obstacles(grid, solids, np.flatnonzero(solids["gate"]), cells, listed, stride)
