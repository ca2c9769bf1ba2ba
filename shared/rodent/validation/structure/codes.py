"""The faults that the schema owns."""

from rodent.validation.findings import Code

SYNTAX = Code("syntax", "error", "syntax", "The text is not JSON.")
DUPLICATE_KEY = Code("duplicate-key", "error", "syntax", "An object gives one key twice.")
TOO_LARGE = Code("too-large", "error", "structure", "The document is past one of its limits.")
NEWER_VERSION = Code("newer-version", "error", "structure", "A later release wrote it.")
MISSING_FIELD = Code("missing-field", "error", "structure", "A required field is not there.")
INVALID_VALUE = Code(
    "invalid-value", "error", "structure", "A value has the wrong type or range, or is not finite."
)
UNKNOWN_FIELD = Code(
    "unknown-field",
    "error",
    "structure",
    "A field does not exist.",
    "Renames it to the nearest. Safe if the two differ by one slip of the finger.",
)
DOOR_STATE_CONFLICT = Code(
    "door-state-conflict",
    "error",
    "structure",
    "A door's `open`, `state` and `default_state` disagree.",
    "Keeps the first of them, in that order. Unsafe.",
)
DUPLICATE_ID = Code(
    "duplicate-id",
    "error",
    "reference",
    "Two objects of one kind share an id: in any arenas, or for entry points in one.",
    "Renames the later one; doors stay with their own wall. Safe, unless something names the "
    "id and could mean either.",
)
UNKNOWN_REFERENCE = Code(
    "unknown-reference",
    "error",
    "reference",
    "A material, the treatment's chamber, a trigger's region, an action's door or source, or an "
    "arena does not exist; or a door's wall or a bridge's region is not in its arena.",
    "Names the wall under the door, or the nearest name. Safe if that leaves no doubt.",
)

STRUCTURE_CODES = {code.name: code for code in list(globals().values()) if isinstance(code, Code)}
