"""A region whose kind and height tell different stories."""

from collections.abc import Iterator

import numpy as np
import shapely

from rodent.geometry.zones import Zone, first_zone_at
from rodent.schemas.diagnostics import Path
from rodent.validation.findings import Code, Finding, Fix, cm, put
from rodent.validation.site import Site
from rodent.validation.subject import in_each_arena

USUAL_HEIGHT_CM = 10
RAISED_KINDS = ("bridge", "platform")
CODE = Code(
    "elevation-mismatch",
    "warning",
    "geometry",
    "A bridge or platform is at height 0, or a region of another kind is raised.",
    f"Sets a raised region's kind, which is safe. Raises a flat one to {USUAL_HEIGHT_CM} cm, "
    "which is not.",
)


@in_each_arena
def check(site: Site) -> Iterator[Finding]:
    if not site.knows("bridge"):
        return  # any region might be a ramp
    plan = site.plan
    zones = {zone.region.id: zone for zone in plan.zones}
    for path, region in site.regions():
        surface = plan.surfaces.get(region.id)
        if surface and surface.slope:
            continue
        if region.kind in RAISED_KINDS:
            if not region.elevation and not _inherits_height(site, zones[region.id]):
                yield _flat(site, path, zones[region.id])
        elif region.elevation:
            kind = "bridge" if region.id in plan.bridge_regions else "platform"
            patch = [put((*path, "kind"), kind)]
            if region.own_cover and region.covered is None:
                patch.append(put((*path, "covered"), True))
            yield Finding(
                (*path, "elevation"),
                f"Region '{region.id}' is raised {cm(region.elevation)}, so its edge stops the "
                f"rat, but its kind is '{region.kind}'. Make it a {kind}, or lower it.",
                (region.id,),
                Fix(f"Make it a {kind}", True, patch),
            )


def _inherits_height(site: Site, zone: Zone) -> bool:
    if zone.region.elevation is not None:
        return False
    if not site.knows("region"):
        return True
    surfaces = site.plan.surfaces
    shaped = [other for other in site.plan.zones if other.region.id in surfaces]
    (first,) = first_zone_at(shaped, np.array(zone.shape.point_on_surface().coords))
    return bool(first < len(shaped) and surfaces[shaped[first].region.id].high > 0)


def _flat(site: Site, path: Path, zone: Zone) -> Finding:
    region, plan, rat = zone.region, site.plan, site.document.rat
    # Raising it may put edges around it, or any other surface, and none must run through the rat.
    shaped = [zone.shape, *(z.shape for z in plan.zones if z.region.id in plan.surfaces)]
    if shapely.dwithin(
        shapely.boundary(shaped), shapely.MultiPoint(site.landings), rat.radius
    ).any():
        fix = Fix("Make it plain floor", False, [put((*path, "kind"), "floor")])
    else:
        decks = (b.deck for b in plan.arena.bridges if region.id in b.deck)
        heights = [plan.surfaces[n].high for deck in decks for n in deck if n in plan.surfaces]
        height = max(heights, default=0) or USUAL_HEIGHT_CM
        fix = Fix(f"Raise it to {cm(height)}", False, [put((*path, "elevation"), height)])
    message = (
        f"Region '{region.id}' is a {region.kind} at a height of 0 cm, so it acts as plain floor. "
        "Give it an elevation, or another kind."
    )
    return Finding((*path, "kind"), message, (region.id,), fix)
