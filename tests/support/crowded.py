"""Documents at the limits of size."""

import numpy as np

from tests.support.documents import document, source, wall


def crowded_document(walls=0, regions=0, sources=0, kinds=("light", "sound", "odour"), side=1000):
    """Return short slanted walls, overlapping circles and sources, strewn over a square."""
    random = np.random.default_rng(0)

    def spots(count):
        return random.uniform(0.06 * side, 0.94 * side, (count, 2))

    starts = spots(walls)
    ends = starts + random.uniform(-0.02 * side, 0.02 * side, (walls, 2))
    return document(
        (side, side),
        (0.01 * side, 0.01 * side),
        walls=[wall(starts[n].tolist(), ends[n].tolist(), f"wall{n}") for n in range(walls)],
        regions=[
            {"id": f"zone{n}", "circle": [x, z, random.uniform(0.005, 0.04) * side]}
            for n, (x, z) in enumerate(spots(regions).tolist())
        ],
        stimuli=[
            source(kinds[n % len(kinds)], spot, 0.5 * side, id=f"source{n}")
            for n, spot in enumerate(spots(sources).tolist())
        ],
    )
