"""Imported by the process that readers are forked from, so that each starts with the engine."""

import logging

import rodent
from rodent.schemas.tracks import TrackOptions
from rodent_gateway.tracks.reading import TrackFile, analyse

logging.disable(logging.WARNING)  # the notice of compiling would not be a line of JSON
analyse(
    TrackFile(None, b"time,x,y\n0,10,10\n1,20,20\n"),
    TrackOptions(unit="cm"),
    rodent.experiment("open_field").to_dict(),
    None,
)
