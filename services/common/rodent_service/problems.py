"""Errors as RFC 9457 problem details, each with a stable code."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from rodent.errors import InvalidExperiment, RodentError
from rodent.schemas import Diagnostic
from rodent_service.logs import request_id

MEDIA_TYPE = "application/problem+json"
_CODES = {400: "malformed", 404: "not-found", 405: "method-not-allowed", 413: "too-large"}


class FieldError(BaseModel):
    field: str
    message: str


class ProblemDetails(BaseModel):
    """Programs read `code`; `detail` is for people."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    request_id: str | None
    errors: list[FieldError] | None = None
    diagnostics: list[Diagnostic] | None = None


class Problem(Exception):
    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        headers: Mapping[str, str] | None = None,
        **more: Any,
    ) -> None:
        super().__init__(detail)
        self.status, self.code, self.detail, self.headers, self.more = (
            status,
            code,
            detail,
            headers,
            more,
        )

    def response(self) -> Response:
        body = {
            "type": f"urn:rodent-lab:problem:{self.code}",
            "title": HTTPStatus(self.status).phrase,
            "status": self.status,
            "code": self.code,
            "detail": self.detail,
            "request_id": request_id.get(),
        }
        return Response(json.dumps(body | self.more), self.status, self.headers, MEDIA_TYPE)


def unavailable(what: str) -> Problem:
    return Problem(
        503, "unavailable", f"{what} is not answering. Try again shortly.", {"Retry-After": "1"}
    )


def as_problem(error: Exception) -> Problem:
    if isinstance(error, InvalidExperiment):
        found = [diagnostic.to_dict() for diagnostic in error.diagnostics]
        return Problem(422, "invalid-experiment", str(error), diagnostics=found)
    if isinstance(error, RodentError):
        return Problem(422, "invalid-request", str(error))
    if isinstance(error, RequestValidationError):
        # The input is never echoed: it may hold a password, or something that JSON cannot.
        errors = [
            {"field": ".".join(map(str, e["loc"]))[:200], "message": e["msg"]}
            for e in error.errors()[:20]
        ]
        detail = "; ".join(f"{e['field']}: {e['message']}" for e in errors[:3])
        return Problem(422, "invalid-request", f"{detail}.", errors=errors)
    if isinstance(error, HTTPException):
        return Problem(
            error.status_code, _CODES.get(error.status_code, "refused"), error.detail, error.headers
        )
    assert isinstance(error, Problem)
    return error


def answer_with_problems(app: FastAPI) -> None:
    async def answer(request: Request, error: Exception) -> Response:
        return as_problem(error).response()

    for kind in (Problem, RodentError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, answer)
