"""From a document's arena to solids, doorways, edges and floor."""

from rodent.geometry.plan import Plan, plan_of, whole_plan
from rodent.geometry.shapes import Box
from rodent.geometry.solids import Solid

__all__ = ["Box", "Plan", "Solid", "plan_of", "whole_plan"]
