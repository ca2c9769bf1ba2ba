"""Documents, diagnostics and records: the types that every part of Rodent Lab shares."""

from rodent.schemas.arena import Arena, Bridge, Door, DoorEvent, EntryPoint, Ramp, Region, Wall
from rodent.schemas.base import UNASSIGNED, Point
from rodent.schemas.changes import Change, SourceChange
from rodent.schemas.controller import PROFILES, Controller
from rodent.schemas.diagnostics import Diagnostic, Repair, Report
from rodent.schemas.document import SCHEMA_VERSION, Document, Rat, Treatment
from rodent.schemas.json_schema import json_schema
from rodent.schemas.materials import MATERIALS, Material, MaterialName
from rodent.schemas.readouts import Readout
from rodent.schemas.stimuli import Light, Odour, Sound, Source, SourceEvent
from rodent.schemas.triggers import Action, Trigger

__all__ = [
    "MATERIALS",
    "PROFILES",
    "SCHEMA_VERSION",
    "UNASSIGNED",
    "Action",
    "Arena",
    "Bridge",
    "Change",
    "Controller",
    "Diagnostic",
    "Document",
    "Door",
    "DoorEvent",
    "EntryPoint",
    "Light",
    "Material",
    "MaterialName",
    "Odour",
    "Point",
    "Ramp",
    "Rat",
    "Readout",
    "Region",
    "Repair",
    "Report",
    "Sound",
    "Source",
    "SourceChange",
    "SourceEvent",
    "Treatment",
    "Trigger",
    "Wall",
    "json_schema",
]
