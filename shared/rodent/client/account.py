"""Signing in, and what belongs to the user rather than to one project."""

from typing import Self

from rodent.client.connection import Connection, Json, ServiceError, as_id, require_id
from rodent.client.projects import Project
from rodent.errors import RodentError, UnknownName
from rodent.schemas.weather import Places


def login(
    url: str,
    token: str | None = None,
    *,
    email: str | None = None,
    password: str | None = None,
    code: str | None = None,
) -> "Client":
    """Sign in with an API token, or with an address, a password and any second factor's code."""
    connection = Connection(url)
    try:
        if token is None and email and password:
            credentials = {"email": email, "password": password, "code": code and str(code)}
            token = connection.call("POST", "/auth/token", json=credentials)["token"]
        if not (
            isinstance(token, str)
            and token.isascii()
            and token.strip().isprintable()
            and token.strip()
        ):
            raise RodentError("Give an API token, or an email and a password.")
        connection.http.headers["Authorization"] = f"Bearer {token.strip()}"
        return Client(connection)
    except RodentError as error:
        connection.http.close()
        if isinstance(error, ServiceError) and error.status == 404:
            detail = f"There is no Rodent Lab at {connection.url}. Check the address."
            raise ServiceError(detail, 404, "not-rodent-lab") from None
        raise


class Client:
    """A signed-in user. As a context manager, it closes its connections at the end."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.user: Json = connection.call("GET", "/me")

    def __repr__(self) -> str:
        return f"<Client: {self.user['email']} at {self.connection.url}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.connection.http.close()

    def create_project(self, name: str, template: str | None = None) -> Project:
        """Start a project as its lead, with a first experiment if a template is named."""
        return Project(
            self.connection,
            self.connection.call("POST", "/projects", json={"name": name, "template": template}),
        )

    def projects(self) -> list[Project]:
        return [Project(self.connection, found) for found in self.connection.items("/projects")]

    def project(self, name: str) -> Project:
        """Open a project by its id or its name."""
        if (chosen := as_id(name)) is None:
            projects = self.projects()
            matches = [project.id for project in projects if project.name == name]
            if not matches:
                raise UnknownName("project", name, (project.name for project in projects))
            if len(matches) > 1:
                raise RodentError(
                    f"Several projects have that name. Open one by id: {', '.join(matches)}."
                )
            chosen = matches[0]
        return Project(self.connection, self.connection.call("GET", f"/projects/{chosen}"))

    def places(self, name: str) -> Places:
        """Search for a place to take weather from. The matches are in `items`."""
        return Places.model_validate(
            self.connection.call("GET", "/weather/places", params={"name": name})
        )

    def create_token(
        self,
        name: str,
        *,
        expires_in_days: float | None = None,
        project: Project | None = None,
        read_only: bool = False,
    ) -> Json:
        """Return a new API token's `id`, and the `token` itself, which is shown only now."""
        limits = {
            "expires_in_days": expires_in_days,
            "project_id": project and project.id,
            "read_only": read_only,
        }
        made: Json = self.connection.call("POST", "/me/tokens", json={"name": name} | limits)
        return made

    def tokens(self) -> list[Json]:
        return list(self.connection.items("/me/tokens"))

    def revoke_token(self, token_id: str) -> None:
        self.connection.call("DELETE", f"/me/tokens/{require_id(token_id)}")

    def logout(self) -> None:
        """End a sign-in that was made with a password."""
        self.connection.call("POST", "/auth/sign-out")
