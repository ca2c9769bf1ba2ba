"""Does one job of a study: a piece of its animals, or its conclusion."""

from rodent.engine.simulation import Progress
from rodent.schemas.studies import StudyPlan
from rodent.studies.concluding import conclude
from rodent.studies.pieces import Outcome, Piece, simulate_piece
from rodent.studies.result import FILES, StudyResult
from rodent_simulation.jobs import Read, Result, Row


def do_study_job(job: Row, work: Row, read: Read, progress: Progress) -> Result:
    plan = StudyPlan.model_validate(work["plan"])
    if job["piece"]:
        return Result(simulate_piece(plan, Piece(*job["piece"]), progress=progress).to_bytes())
    pieces = read(
        "select result from jobs where batch_id = %(batch_id)s and result is not null", job
    )
    outcomes = [Outcome.from_bytes(piece["result"]) for piece in pieces]
    result = StudyResult(conclude(plan, outcomes, progress))
    return Result(files={name: result.file(name) for name in FILES})
