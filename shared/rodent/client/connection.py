"""HTTP calls to a deployment, tried again while it restarts, and its refusals as errors."""

import re
import time
import uuid
from collections.abc import Iterator
from typing import Any

import httpx

from rodent.errors import InvalidExperiment, RodentError, shorten
from rodent.schemas import Diagnostic

PATIENCE_SECONDS = 60
Json = dict[str, Any]


class ServiceError(RodentError):
    """What a deployment refused. `code` is stable; `status` is HTTP's."""

    def __init__(self, detail: str, status: int, code: str) -> None:
        super().__init__(detail, status, code)
        self.status, self.code = status, code

    def __str__(self) -> str:
        return str(self.args[0])


class Connection:
    def __init__(self, url: str) -> None:
        if not isinstance(url, str) or not url.startswith(("http://", "https://")):
            raise RodentError("Give the deployment's address, such as https://lab.example.")
        self.url = url.rstrip("/").removesuffix("/api/v1")
        self._reached = False
        try:
            # It keeps a connection for less time than servers do, so that it never uses a dead one.
            limits, timeout = httpx.Limits(keepalive_expiry=2), httpx.Timeout(300, connect=10)
            self.http = httpx.Client(base_url=f"{self.url}/api/v1", timeout=timeout, limits=limits)
        except httpx.InvalidURL as error:
            raise RodentError(f"'{url}' is not an address: {error}.") from None

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Only a call that is safe to repeat is tried again once it may have arrived."""
        repeatable = method == "GET" or "Idempotency-Key" in options.get("headers", ())
        options["params"] = {k: v for k, v in options.get("params", {}).items() if v is not None}
        give_up_at = time.monotonic() + PATIENCE_SECONDS * self._reached
        while True:
            try:
                reply = self.http.request(method, path, **options)
            except httpx.HTTPError as error:
                if (
                    not (repeatable or isinstance(error, httpx.ConnectError))
                    or time.monotonic() > give_up_at
                ):
                    raise ServiceError(
                        f"Cannot reach {self.url}: {error}.", 503, "unreachable"
                    ) from None
            except (TypeError, ValueError) as error:
                raise RodentError(f"This cannot be sent as JSON: {error}.") from None
            else:
                self._reached = True
                if reply.is_success:
                    return reply
                if (
                    reply.status_code not in (502, 503, 504)
                    or reply.headers.get("retry-after", "1") != "1"  # more than a restart
                    or not repeatable
                    or time.monotonic() > give_up_at
                ):
                    raise _error_from(reply)
            time.sleep(0.25)

    def call(self, method: str, path: str, **options: Any) -> Any:
        reply = self.request(method, path, **options)
        try:
            return reply.json() if reply.content else None
        except ValueError:
            raise _error_from(reply) from None

    def submit(self, path: str, key: str | None = None, **options: Any) -> Json:
        if key is not None and not (isinstance(key, str) and re.fullmatch(r"[!-~]{1,200}", key)):
            raise RodentError("idempotency_key must be 1 to 200 ASCII characters, without spaces.")
        made: Json = self.call(
            "POST", path, headers={"Idempotency-Key": key or str(uuid.uuid4())}, **options
        )
        return made

    def items(self, path: str, **params: Any) -> Iterator[Json]:
        """Yield the items of every page."""
        page: Json = {"next_cursor": None}
        while True:
            page = self.call(
                "GET", path, params=params | {"limit": 200, "cursor": page["next_cursor"]}
            )
            yield from page["items"]
            if page["next_cursor"] is None:
                return


def _error_from(reply: httpx.Response) -> RodentError:
    if reply.headers.get("content-type") != "application/problem+json":
        detail = f"{reply.url} answered {reply.status_code}, and not as Rodent Lab does."
        return ServiceError(f"{detail} Check the address.", reply.status_code, "not-rodent-lab")
    problem = reply.json()
    if problem.get("diagnostics"):
        return InvalidExperiment(
            [Diagnostic.model_validate(found) for found in problem["diagnostics"]]
        )
    return ServiceError(problem["detail"], reply.status_code, problem["code"])


def require_id(name: object) -> str:
    if (found := as_id(name)) is None:
        raise RodentError(f"{shorten(name)} is not an id. Give the `id` that the deployment gave.")
    return found


def as_id(name: object) -> str | None:
    """Return the id that some text is, if it is one."""
    try:
        return str(uuid.UUID(str(name)))
    except ValueError:
        return None
