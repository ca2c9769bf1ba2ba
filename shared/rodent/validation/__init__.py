"""Finds what is wrong with a document before anything is run or stored, and mends it.

`structure` owns what the schema can tell: syntax, types, ranges, fields, ids and references.
`rules` own geometry, and judge the same compiled plan that the engine runs on.
"""

from rodent.validation.checking import Checked, check_content, check_data, check_document
from rodent.validation.edits import Edit, EditBus, Outcome
from rodent.validation.repairing import RepairPlan, plan_repairs
from rodent.validation.subject import reach_by_arena

__all__ = [
    "Checked",
    "Edit",
    "EditBus",
    "Outcome",
    "RepairPlan",
    "check_content",
    "check_data",
    "check_document",
    "plan_repairs",
    "reach_by_arena",
]
