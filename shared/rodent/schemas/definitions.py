"""What each read-out of a document means, in a sentence that can go into a paper."""

from rodent.schemas import readouts
from rodent.schemas.document import Document

_PATTERNS = {
    "all": "Every entry, also straight from one region to another",
    "alternations": "Runs of three entries in a row that go to three different regions",
    "triplets": "Runs of three entries in a row, which is two fewer than the entries",
    "returns": "Entries to the region that was entered last",
    "repeats": "Entries to a region that had been entered before",
    "different": "Different regions entered",
}


def definitions_of(document: Document) -> dict[str, str]:
    margin = document.simulation.entry_margin
    return {readout.id: _definition(readout, margin) for readout in document.readouts}


def _definition(readout: readouts.Readout, margin: float) -> str:
    words = _measure(readout)
    if until := getattr(readout, "until", None):
        words += f", until the first entry to {_any_of(until)}, or else the end"
    if not hasattr(readout, "count_start"):
        return f"{words}."
    return (
        f"{words}. An entry is the animal's centre passing into a region that it had left by "
        f"more than {margin:g} cm. Starting inside is {'one' if readout.count_start else 'none'}."
    )


def _measure(readout: readouts.Readout) -> str:
    regions = _any_of(getattr(readout, "regions", []))
    inside = f" with the animal's centre in {regions}" if regions else ""
    match readout:
        case readouts.Time():
            return f"Seconds{inside or ' observed'}"
        case readouts.Distance():
            return f"Centimetres moved{inside}, along straight lines between samples"
        case readouts.NearWalls():
            return f"Seconds with the animal's centre within {readout.within_cm:g} cm of a wall" + (
                regions and f", in {regions}"
            )
        case readouts.Immobility():
            return (
                f"Seconds in spells of {readout.for_s:g} s or more, in which the animal's centre "
                f"keeps within {readout.within_cm:g} cm of where the spell began"
            )
        case readouts.Entries():
            return f"Entries to {regions}" + (" from elsewhere" if readout.regions[1:] else "")
        case readouts.Latency():
            return f"Seconds until the first entry to {regions}, or null if there is none"
        case readouts.FirstChoice():
            return (
                f"1 if {regions} is entered before {_any_of(readout.against)}, 0 if after, "
                "and null if none is entered"
            )
        case readouts.Sequence():
            among = f"the first {readout.first} entries" if readout.first else "the entries"
            return f"{_PATTERNS[readout.count]}, among {among} to {regions}"
    return f"{_sum(readout.of)} / {_sum(readout.over)}, or null where that divides by 0"


def _any_of(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _sum(names: list[str]) -> str:
    return f"({' + '.join(names)})" if names[1:] else names[0]
