"""Light and sound at a point, worked out slowly and directly from the specification."""

import itertools
import math
from typing import NamedTuple

import numpy as np
import shapely

from tests.support.shapes import standing


class Material(NamedTuple):
    reflection: float
    light: float
    sound: float
    odour: float


MATERIALS = {
    "solid_floor": Material(0.35, 0, 0.30, 0.40),
    "rubber": Material(0.05, 0, 0.15, 0.35),
    "wire_mesh": Material(0.15, 0.60, 0.90, 0.95),
    "wood_chip": Material(0.25, 0, 0.40, 0.50),
    "painted_steel": Material(0.60, 0, 0.20, 0.30),
    "clear_acrylic": Material(0.08, 0.85, 0.35, 0.30),
}


def segments(starts, ends):
    return shapely.linestrings(np.stack(np.broadcast_arrays(starts, ends), axis=1))


def transmission(parts, kind, crossing):
    """Return the share let through, and the walls crossed, given what each part crosses."""
    through, crossed = 1.0, 0
    for _, pieces in itertools.groupby(parts, key=lambda part: part.wall):
        shares = [np.where(crossing(p), getattr(MATERIALS[p.material], kind), 2) for p in pieces]
        densest = np.min(shares, axis=0)
        through, crossed = through * np.minimum(densest, 1), crossed + (densest < 2)
    return through, crossed


def reference_field(document, source, points, opened=None, covered=False):
    """Return a source's recorded columns at points on the ground. `toward` is a vector."""
    eye, lamp = document["rat"].get("eye_height", 4), np.array(source["position"])
    kind, overhead = source["type"], source.get("mount") == "overhead"
    parts = [part for part in standing(document["arena"], opened) if part.height > 0]
    parts = [part for part in parts if kind == "sound" or part.height >= eye]
    toward = lamp - points
    distance, reach = np.hypot(*toward.T), source["radius"]
    paths = segments(lamp, points)

    def crossing(part):
        if not overhead or part.height >= source["height"]:
            return shapely.intersects(paths, part.shape)
        below_top = points + toward * (part.height - eye) / (source["height"] - eye)
        return shapely.intersects(segments(below_top, points), part.shape)

    through, crossed = transmission(parts, kind, crossing)
    if overhead:
        cone = (source["height"] - eye) * math.tan(math.radians(source["beam_angle"] / 2))
        reach, through = min(reach, cone), through * ~np.asarray(covered)
    falloff = np.maximum(1 - distance / reach, 0)
    direct, reflected = falloff * through, np.zeros(len(points))
    if kind == "light" and not overhead:
        reflected, images = _strongest_bounce(parts, lamp, reach, points)
        toward = np.where((reflected > direct)[:, None], images - points, toward)
    gain = source["intensity"] / (1000 if kind == "light" else 1)
    return {
        "exposure": np.minimum(gain * (direct + reflected), 1),
        "distance": distance,
        "falloff": falloff,
        "direct": direct,
        "reflected": reflected,
        "walls_crossed": crossed,
        "line_of_sight": (crossed == 0) & ~(overhead & np.asarray(covered)),
        "toward": toward / np.hypot(*toward.T)[:, None],
    }


def _strongest_bounce(parts, lamp, radius, points):
    tree = shapely.STRtree([part.shape for part in parts])
    strongest, images = np.zeros(len(points)), np.zeros_like(points)
    for part in parts:
        for a, b in itertools.pairwise(shapely.get_coordinates(part.shape)):
            length = math.dist(a, b)
            along = (b - a) / length
            normal = np.array([along[1], -along[0]])
            normal *= np.sign((lamp - a) @ normal)
            lamp_out, out = (lamp - a) @ normal, (points - a) @ normal
            image = lamp - 2 * lamp_out * normal
            hits = image + (points - image) * (lamp_out / (lamp_out + abs(out)))[:, None]
            fade = np.maximum(1 - np.hypot(*(points - image).T) / radius, 0)
            strength = fade * MATERIALS[part.material].reflection
            on_face = abs((hits - a) @ along - length / 2) <= length / 2
            lit = np.flatnonzero((out > 0) & on_face & (strength > strongest))
            hits = hits[lit] + 1e-8 * normal
            legs = shapely.linestrings(np.stack(np.broadcast_arrays(lamp, hits, points[lit]), 1))
            lit = np.delete(lit, tree.query(legs, "intersects")[0])
            strongest[lit], images[lit] = strength[lit], image
    return strongest, images
