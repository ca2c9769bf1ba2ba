"""A region that is called a bridge, and is not part of one."""

from collections.abc import Iterator

import shapely

from rodent.geometry.relief import SEAM_CM
from rodent.validation.findings import Code, Finding
from rodent.validation.site import Site
from rodent.validation.subject import in_each_arena

CODE = Code(
    "bridge-by-name-only",
    "warning",
    "geometry",
    "A region's id, label or kind says bridge, yet it is neither in a bridge nor drawn on one.",
)


@in_each_arena
def check(site: Site) -> Iterator[Finding]:
    if not site.knows("bridge"):
        return
    plan = site.plan
    shapes = {zone.region.id: zone.shape for zone in plan.zones}
    bridges = shapely.union_all([shapes[name] for name in sorted(plan.bridge_regions)])
    bridges = bridges.buffer(SEAM_CM)
    for path, region in site.regions():
        names = {"id": region.id, "label": region.label, "kind": region.kind}
        field = next((field for field, name in names.items() if "bridge" in name.lower()), None)
        if field and not bridges.covers(shapes[region.id]):
            yield Finding(
                (*path, field),
                f"Region '{region.id}' is named like a bridge, but is in none, so it will not "
                f"act as one. List it as a deck or a ramp in {site.spell('bridges')}, "
                "or rename it.",
                (region.id,),
            )
