"""The simulation: a fixed world, a state that changes, and compiled kernels that step it."""

from rodent.engine.batch import simulate_batch
from rodent.engine.simulation import Simulation
from rodent.engine.totals import Totals

ENGINE_VERSION = 1
"""Raised whenever any document, seed and interventions would give other bits than before."""

__all__ = ["ENGINE_VERSION", "Simulation", "Totals", "simulate_batch"]
