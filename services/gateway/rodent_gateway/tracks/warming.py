"""Imported by the process that readers are forked from, so that each starts with the engine."""

import rodent
from rodent.schemas.tracks import TrackOptions
from rodent_gateway.tracks.reading import TrackFile, analyse

analyse(
    TrackFile(None, b"time,x,y\n0,10,10\n1,20,20\n"),
    TrackOptions(unit="cm"),
    rodent.experiment("open_field").to_dict(),
    None,
)
