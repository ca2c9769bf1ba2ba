"""A document's triggers, their actions, and which of their borders are near each cell."""

from collections.abc import Iterator

import numpy as np

from rodent.engine.kernels import world_layout as layout
from rodent.engine.kernels.world_layout import Array, Grid, Protocol, Record, Rules
from rodent.engine.tables.cells import corner_distance, distances_to, pairs_within, spans
from rodent.engine.tables.floor import borders_of
from rodent.engine.tables.obstacles import door_gates
from rodent.geometry import Plan
from rodent.geometry.shapes import region_corners, unit_vector
from rodent.schemas import Action, Document, Point, Trigger, limits
from rodent.schemas.arena import Shape
from rodent.schemas.triggers import DoorAction, PassageAction, SourceAction

_WHEN = {"enter": layout.ENTER, "leave": layout.LEAVE, "stay": layout.STAY}


def working_actions(document: Document, plan: Plan) -> Iterator[tuple[int, Action]]:
    """Yield the actions that can do something, in the kernels' order, and their triggers."""
    sources = {source.id for source in document.stimuli if source.enabled}
    for number, trigger in enumerate(document.triggers):
        for action in trigger.actions if trigger.enabled else ():
            is_idle = (
                isinstance(action, DoorAction) and action.door not in plan.working_doors
            ) or (isinstance(action, SourceAction) and action.source not in sources)
            if not is_idle:
                yield number, action


def build_protocol(document: Document, plan: Plan, grid: Grid, rules: Rules) -> Protocol | None:
    """`plan` is of the document's arenas as they are laid out."""
    if not (document.triggers or document.arenas):
        return None
    working = list(working_actions(document, plan))
    actions = np.zeros(len(working), layout.ACTION)
    for packed, (number, action) in zip(actions, working, strict=True):
        packed["trigger"], packed["delay"] = number, round(action.delay_s / rules.dt)
        _pack_action(document, plan, document.triggers[number], action, packed)

    shapes = [plan.placed(*document.place_of(trigger)) for trigger in document.triggers]
    triggers = np.zeros(len(shapes), layout.TRIGGER)
    triggers["first_action"], triggers["last_action"] = spans(actions["trigger"], len(triggers))
    corners: list[Point] = []
    for packed, trigger, shape in zip(triggers, document.triggers, shapes, strict=True):
        _pack_place(shape, packed, corners)
        packed["enabled"], packed["repeat"] = trigger.enabled, trigger.repeat
        packed["when"] = _WHEN[trigger.when]
        packed["stay"] = max(round((trigger.stay_s or 0) / rules.dt), 1)
        firings = limits.WAITING_FIRINGS if trigger.repeat else 1
        packed["most_waiting"] = firings * (packed["last_action"] - packed["first_action"])

    odours = [n for n, s in enumerate(document.stimuli) if s.type == "odour" and s.enabled]
    stirs_air = (actions["kind"] == layout.SET_DOOR) | (
        (actions["kind"] == layout.SET_SOURCE) & np.isin(actions["target"], odours)
    )
    reach = min(rules.max_speed * rules.dt, 2 * rules.radius) + 1e-6
    room, cells, listed = _near_cells(grid, shapes, reach)
    return Protocol(
        triggers=triggers,
        corners=np.array(corners, np.float64).reshape(-1, 2),
        actions=actions,
        room=room,
        cells=cells,
        listed=listed,
        islands=np.array([island[1:] for island in plan.islands], layout.ISLAND),
        reach=reach,
        most_jumps=limits.JUMPS_A_STEP,
        can_end=layout.END in actions["kind"],
        own_air=bool(odours and stirs_air.any()),
    )


def _pack_action(
    document: Document, plan: Plan, trigger: Trigger, action: Action, packed: Record
) -> None:
    packed["kind"] = {"end": layout.END, "treatment": layout.DOSE}.get(action.type, layout.MARK)
    if isinstance(action, DoorAction):
        packed["kind"], packed["on"] = layout.SET_DOOR, action.open
        packed["target"] = door_gates(plan)[action.door]
    elif isinstance(action, SourceAction):
        packed["kind"], packed["on"] = layout.SET_SOURCE, action.active
        packed["target"] = [source.id for source in document.stimuli].index(action.source)
    elif isinstance(action, PassageAction):
        entry, arena = document.destination_of(trigger, action)
        packed["kind"], packed["on"] = layout.PASSAGE, entry.heading is not None
        packed["x"], packed["z"] = plan.placed(entry, arena).position
        packed["heading_x"], packed["heading_z"] = unit_vector(entry.heading or 0)


def _pack_place(shape: Shape, packed: Record, corners: list[Point]) -> None:
    own = region_corners(shape)
    (left, top), (right, bottom) = np.min(own, axis=0), np.max(own, axis=0)
    packed["left"], packed["top"], packed["right"], packed["bottom"] = left, top, right, bottom
    packed["is_box"], packed["first"] = bool(shape.rect and not shape.rotation), len(corners)
    if shape.circle:
        packed["x"], packed["z"], packed["radius"] = shape.circle
    else:
        corners += own
    packed["last"] = len(corners)


def _near_cells(grid: Grid, shapes: list[Shape], reach: float) -> tuple[Array, Array, Array]:
    sides, owners = borders_of(shapes)
    slack = corner_distance(grid)
    pairs = pairs_within(grid, sides, reach + slack)
    keys = np.unique(pairs["cell"].astype(np.int64) * len(shapes) + owners[pairs["box"]])
    listed_cells, listed = np.divmod(keys, max(len(shapes), 1))
    cells = np.zeros(grid.columns * grid.rows, layout.SPAN)
    cells["first"], cells["last"] = spans(listed_cells, len(cells))
    room = (distances_to(grid, sides, reach + 1 + slack) - slack) * layout.ROOM_A_CM
    return room.clip(0, 255).astype(np.uint8), cells, listed.astype(np.uint32)
