"""The services' own roles, in raw SQL. A new table or granted function must be answered for."""

import uuid

import psycopg
import pytest

from tests.support.team import Person, Team, ok

WORKERS_READ = {"versions", "batches", "variants", "runs", "models", "model_versions"}
WORKERS_READ |= {"plans", "jobs", "recordings"}
RESEARCHERS_ADD = {"experiments", "versions", "batches", "variants", "runs", "recordings"}
RESEARCHERS_ADD |= {"jobs", "submissions", "models", "model_versions", "model_uses"}
RESEARCHERS_ADD |= {"live_runs", "live_actions", "plans"}
RESEARCHERS_STEER = {"live_runs", "live_actions"}  # any of them may take one over, or end it
NOT_OF_PROJECTS = {"accounts", "rules", "migrations"}

# Function: (its call on a team, who is refused). None is for one that takes nobody's id.
OUTSIDERS = ("nobody", "other_lead", "elsewhere")
GATEWAY_FUNCTIONS = {
    "require_role": ("%(project)s, 'lead'", (*OUTSIDERS, "read_only", "observer", "researcher")),
    "cancel_work": ("%(batch)s", (*OUTSIDERS, "read_only", "observer", "researcher")),
    "open_batch_run": ("%(batch)s, 'control', 1", OUTSIDERS),
    "save_live_run": ("%(live)s, '{}', ''", (*OUTSIDERS, "read_only", "observer")),
    "create_project": ("'New', null", ("nobody", "elsewhere", "read_only")),
    "delete_my_account": ("", ("nobody", "elsewhere", "read_only")),
    "leave_project": ("%(project)s", (*OUTSIDERS, "read_only")),
    **dict.fromkeys(["refuse", "setting", "me", "authenticate", "count_jobs"]),
    **dict.fromkeys(["my_projects", "open_project"]),  # tested on their own, below
}
WORKER_FUNCTIONS = {"refuse", "setting", "me", "leased_project", "work_is_waiting", "claim_job"}
WORKER_FUNCTIONS |= {"renew_lease", "finish_job", "abandon_job", "note_progress"}


def column(db, query, *values):
    return [next(iter(row.values())) for row in db.execute(query, values or None)]


def attempt(db, query, values=None):
    """Return the number of rows, or the SQLSTATE of a refusal. Nothing is kept."""
    try:
        with db.transaction(force_rollback=True):
            return db.execute(query, values).rowcount
    except psycopg.Error as error:
        return error.sqlstate


def is_refusal(outcome):
    return outcome in ("42501", "RL403", "RL404")


@pytest.fixture(scope="module")
def admin(deployment):
    with deployment.sql() as db:
        yield db


@pytest.fixture(scope="module")
def tables(admin):
    return column(admin, "select tablename from pg_tables where schemaname = 'public'")


@pytest.fixture(scope="module")
def full(deployment):
    """A team with rows in every table."""
    team = Team(deployment)
    asked = {"json": {"steps": 5}, "headers": {"Idempotency-Key": "first"}}
    team.finished("runs", ok(team.http.post(f"{team.experiment}/runs", **asked)))
    assert team.batch_id
    assert team.model_id
    assert team.study_id
    project = deployment.login(team.lead.token).project(team.id)
    with project.experiment(team.experiment_id).live() as live:
        live.change(model=project.model(team.model_id).version())
        live.step(3)
        team.live_id = live.id
    return team


@pytest.fixture(scope="module")
def people(deployment, full):
    return {
        "other_lead": Team(deployment).lead,
        "elsewhere": full.lead.limited(project_id=Team(deployment, full.lead).id),
        "read_only": full.lead.limited(read_only=True),
        "observer": full.add("observer"),
        "researcher": full.add("researcher", ["light"]),
        "lead": full.lead,
    }


def acting(who, people, deployment):
    return deployment.sql("gateway") if who == "nobody" else people[who].sql()


def unguarded(db):
    return column(
        db,
        """select c.relname from pg_class c join pg_namespace n on n.oid = relnamespace
        where relkind in ('r', 'p', 'v', 'm') and nspname <> all (%s) and nspname !~ '^pg_'
            and not (relrowsecurity and relforcerowsecurity
                and exists (select from pg_policy where polrelid = c.oid)
                and exists (select from pg_attribute
                    where attrelid = c.oid and attname = 'project_id' and attnotnull))""",
        [*NOT_OF_PROJECTS, "information_schema"],
    )


def test_every_table_has_forced_row_level_security_and_a_policy(admin):
    assert unguarded(admin) == []
    with admin.transaction(force_rollback=True):
        admin.execute("create table forgotten (project_id uuid not null)")
        admin.execute("alter table forgotten enable row level security, force row level security")
        assert unguarded(admin) == ["forgotten"]


@pytest.mark.parametrize("service", ["gateway", "worker"])
def test_a_services_role_cannot_step_round_the_policies(service, deployment, tables):
    with deployment.sql(service) as db:
        mighty = "rolsuper or rolbypassrls or rolcreaterole or rolcreatedb or rolreplication"
        reachable = f"select {mighty} from pg_roles where pg_has_role(oid, 'member')"
        assert column(db, reachable) == [False]
        statements = ["create table public.own ()", "delete from rules.key_scopes"]
        statements += ["set session_replication_role = replica"]
        for table in tables:
            statements += [f"truncate {table}", f"alter table {table} disable row level security"]
        assert {attempt(db, statement) for statement in statements} == {"42501"}


@pytest.mark.parametrize("who", [*OUTSIDERS, "read_only", "observer", "researcher"])
def test_each_table_shows_and_yields_only_what_the_role_allows(
    who, deployment, admin, tables, full, people
):
    with acting(who, people, deployment) as db:
        for table in tables:
            rows = f"{table} where project_id = '{full.id}'"
            stored = attempt(admin, f"select from {rows}")
            assert stored, f"Give the `full` team a row in {table}."
            seen = attempt(db, f"select from {rows}")
            assert seen in (0, "42501") if who in OUTSIDERS else seen in (stored, "42501"), table
            steers = who == "researcher" and table in RESEARCHERS_STEER
            deleted = attempt(db, f"delete from {rows}")
            assert deleted == stored if steers else deleted in (0, "42501"), table

            def granted(right, table=table):
                query = """select attname from pg_attribute where attrelid = %s::regclass
                    and attnum > 0 and has_column_privilege(attrelid, attnum, %s)"""
                return column(db, query, table, right)

            for name in granted("update"):
                update = f"update {table} set {name} = {name} where project_id = '{full.id}'"
                assert attempt(db, update) == (stored if steers else 0), (table, name)
            names = ", ".join(granted("insert"))
            if names and not (who == "researcher" and table in RESEARCHERS_ADD):
                [row] = column(admin, f"select row_to_json({table})::text from {rows} limit 1")
                copy = f"""insert into {table} ({names})
                    select {names} from json_populate_record(null::{table}, %s)"""
                assert is_refusal(attempt(db, copy, [row])), table


def test_not_even_a_lead_rewrites_history(full):
    statements = [f"delete from {table}" for table in ("audit", "versions", "recordings")]
    statements += ["update versions set note = ''", "update audit set action = ''"]
    statements += ["update runs set origin = 'queued'", "update batches set state = 'done'"]
    statements += ["insert into audit (action) values ('')", "select lease from jobs"]
    with full.lead.sql() as db:
        assert {attempt(db, statement) for statement in statements} == {"42501"}


def test_nobody_adds_jobs_variants_or_plans_to_anothers_batch(full, people):
    copies = [
        """insert into jobs (project_id, batch_id, seeds)
        select project_id, id, '{9}' from batches where id = %s""",
        """insert into variants (project_id, batch_id, name, position, overrides, document)
        select project_id, batch_id, 'more', 1, '{}', document from variants where batch_id = %s""",
        """insert into plans (project_id, batch_id, about, plan)
        select project_id, id, '{}', '{}' from batches where id = %s""",
    ]
    for who, expected in (("researcher", "42501"), ("lead", 1)):
        with people[who].sql() as db:
            assert [attempt(db, copy, [full.batch_id]) for copy in copies] == [expected] * 3


@pytest.mark.parametrize(
    ("service", "expected"), [("gateway", GATEWAY_FUNCTIONS), ("worker", WORKER_FUNCTIONS)]
)
def test_a_role_may_call_only_the_functions_listed_here(service, expected, deployment):
    ours = "from pg_proc where pronamespace = 'public'::regnamespace"
    with deployment.sql(service) as db:
        callable_ = column(db, f"select proname {ours} and has_function_privilege(oid, 'execute')")
        assert set(callable_) == set(expected)
        assert column(db, f"select proname {ours} and prosecdef and proconfig is null") == []


@pytest.mark.parametrize("name", [name for name, call in GATEWAY_FUNCTIONS.items() if call])
def test_a_function_makes_its_own_checks(name, deployment, full, people):
    arguments, refused = GATEWAY_FUNCTIONS[name]
    ids = {"project": full.id, "batch": full.batch_id, "live": full.live_id}
    for who in ("nobody", *people):
        with acting(who, people, deployment) as db:
            outcome = attempt(db, f"select {name}({arguments})", ids)
        assert is_refusal(outcome) if who in refused else outcome in (1, "RL409"), (who, outcome)


@pytest.mark.parametrize("who", OUTSIDERS)
def test_an_outsider_neither_lists_nor_joins_a_project(who, deployment, full, people):
    with acting(who, people, deployment) as db:
        db.execute("select open_project(%s)", [full.id])
        assert uuid.UUID(full.id) not in column(db, "select my_projects('observer')")


def test_who_is_asking_ends_with_the_transaction(deployment, full):
    with deployment.sql("gateway") as db:
        with db.transaction():
            db.execute("select authenticate(sha256(%s))", [full.lead.token.encode()])
            assert attempt(db, "select from projects")
        assert attempt(db, "select from projects") == 0


def test_a_worker_sees_only_the_project_of_its_lease(deployment, admin, tables, full):
    other, lease = Team(deployment, Person(deployment)), str(uuid.uuid4())
    assert other.batch_id
    hold = "update jobs set lease = %s, lease_until = now() + %s::interval where batch_id = %s"
    with deployment.sql("worker") as db:
        assert attempt(db, "select from accounts.users") == "42501"
        assert attempt(db, "select lease from jobs") == "42501"
        for held, lasts, seen in (("", "1h", []), (lease, "1h", [full.id]), (lease, "-1s", [])):
            admin.execute(hold, [lease, lasts, full.batch_id])
            db.execute("select set_config('rodent.lease', %s, false)", [held])
            for table in tables:
                query = f"select distinct project_id::text from {table}"
                if table in WORKERS_READ:
                    assert column(db, query) == seen
                else:
                    assert attempt(db, query) == "42501"
                for write in (f"delete from {table}", f"insert into {table} default values"):
                    assert attempt(db, write) == "42501"
        admin.execute(hold, [None, None, full.batch_id])
        assert column(db, "select renew_lease(%s, 10)", lease) == [False]
