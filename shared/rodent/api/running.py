"""One run, from start to end."""

from rodent import engine
from rodent.analysis.recording import run_of
from rodent.analysis.run import Run
from rodent.engine.interventions import read_changes
from rodent.engine.simulation import Progress
from rodent.schemas import Document
from rodent.schemas.base import Seed, checked


def start_one(document: Document, seed: int | None, record: bool) -> engine.Simulation:
    chosen = document.simulation.seed if seed is None else checked(Seed, seed, "seed")
    return engine.Simulation(document, [chosen], record)


def run_once(
    document: Document,
    seed: int | None,
    steps: int,
    changes: object,
    record: bool,
    progress: Progress | None = None,
) -> Run:
    simulation = start_one(document, seed, record)
    simulation.run_to(
        steps, read_changes(document, simulation.world.plan, changes, steps), progress
    )
    return run_of(simulation)
