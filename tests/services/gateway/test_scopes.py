"""Scopes bind every way to change what is run, through the API and in raw SQL."""

import json

import psycopg
import pytest

from rodent.analysis.run import run_as_parquet
from rodent.schemas import Document
from rodent.schemas.scopes import ACTION_SCOPES, KEY_SCOPES, SCOPES, TYPE_SCOPES
from rodent.schemas.stimuli import STIMULUS_TYPES
from rodent.validation import Edit, EditBus
from rodent.validation.overrides import overrides_to_patch
from tests.support.documents import action, passage, trigger
from tests.support.team import Person, Team, ok, refusal

MISSING = 403, "scope-missing"
EDITS = [
    ("arena", {"doors.gate.open": False}),
    ("arena", {"materials": {"rubber": {"sound_transmission": 0.1}}}),
    ("arena", {"arenas": [{"id": "annex", "width": 20, "depth": 20}]}),
    ("simulation", {"simulation.dt": 0.05}),
    ("simulation", {"triggers": [trigger("t", "east", action("mark", name="m"), action("end"))]}),
    ("simulation", {"readouts": [{"id": "east_s", "type": "time", "regions": ["east"]}]}),
    ("simulation", {"simulation.bin_s": 60}),
    ("rodent", {"rat.heading": 90}),
    ("rodent", {"controller.profile": "explorer"}),
    ("light", {"stimuli.lamp.intensity": 300}),
    ("sound", {"stimuli.tone.events": []}),
    ("odour", {"stimuli.food.enabled": False}),
    ("treatment", {"treatment.dose": 2}),
]
RUNS = [
    ("arena", {"changes": {"5": {"doors": {"gate": False}}}}),
    ("light", {"changes": {"5": {"stimuli": {"lamp": False}}}}),
    ("sound", {"changes": {"5": [{}, {"stimuli": {"tone": {"position": [80, 80]}}}]}}),
    ("odour", {"changes": {"0": {"stimuli": {"food": False}}}}),
    ("rodent", {"changes": {"5": {"controller": {"profile": "explorer"}}}}),
    ("rodent", {"start": "random"}),
]


@pytest.fixture(scope="module")
def people(deployment):
    return [Person(deployment) for _ in range(3)]


def pair(deployment, people, scope):
    """Return a team, a researcher with every scope but this one, and one with it alone."""
    team = Team(deployment, people[0])
    lacking = team.add("researcher", [s for s in SCOPES if s != scope], people[1])
    return team, lacking, team.add("researcher", [scope], people[2])


def insert(person, table, **row):
    with person.sql() as db:
        _insert(db, table, row)


def _insert(db, table, row):
    values = [json.dumps(v) if isinstance(v, dict) else v for v in row.values()]
    places = ", ".join(["%s"] * len(row))
    return db.execute(
        f"insert into {table} ({', '.join(row)}) values ({places}) returning *", values
    ).fetchone()


def version_of(team, document, number=2):
    return {
        "project_id": team.id,
        "experiment_id": team.experiment_id,
        **{"number": number, "document": document, "sha256": "", "warnings": "[]"},
    }


def work_of(team, changes=None, start="experiment"):
    place = {"project_id": team.id, "experiment_id": team.experiment_id, "version": 1}
    return place | {"steps": 5, "changes": changes or {}, "start": start}


def test_the_map_agrees_with_the_document_and_with_the_database(deployment):
    assert {*KEY_SCOPES, "stimuli"} == set(Document.model_fields)
    assert set(TYPE_SCOPES) == set(STIMULUS_TYPES)
    assert {*KEY_SCOPES.values(), *TYPE_SCOPES.values()} == {None, *SCOPES}
    with deployment.sql() as db:
        for kind, scopes in {
            "key": KEY_SCOPES,
            "type": TYPE_SCOPES,
            "action": ACTION_SCOPES,
        }.items():
            rows = db.execute(f"select * from rules.{kind}_scopes")
            assert dict(row.values() for row in rows) == scopes


@pytest.mark.parametrize(("scope", "overrides"), EDITS)
def test_an_edit_takes_its_scope_however_it_is_made(scope, overrides, deployment, people):
    team, lacking, holding = pair(deployment, people, scope)
    patch = overrides_to_patch(team.document, overrides)
    edited = EditBus(team.document).dry_run(Edit("test", patch)).document
    batch = {"seeds": [1], "steps": 5, "variants": {"same": {}, "edited": overrides}}
    for kind, asked in (("copies", {"name": "Copy", "document": edited}), ("batches", batch)):
        assert refusal(lacking.http.post(f"{team.experiment}/{kind}", json=asked)) == MISSING
        ok(holding.http.post(f"{team.experiment}/{kind}", json=asked))

    def add_variant(person):
        with person.sql() as db:
            made = _insert(db, "batches", work_of(team) | {"runs_total": 1})
            row = {"project_id": team.id, "batch_id": made["id"], "name": "v", "position": 0}
            _insert(db, "variants", row | {"overrides": {}, "document": edited})

    for add in (add_variant, lambda who: insert(who, "versions", **version_of(team, edited))):
        with pytest.raises(psycopg.Error, match=f"do not hold: {scope}\\."):
            add(lacking)
        add(holding)

    assert refusal(team.save(edited, lacking)) == MISSING
    ok(team.save(edited, holding))
    restore = {"url": f"{team.experiment}/versions/1/restore", "headers": {"If-Match": '"2"'}}
    assert refusal(lacking.http.post(**restore)) == MISSING
    assert ok(holding.http.post(**restore))["document"] == team.document


@pytest.mark.parametrize(("scope", "options"), RUNS)
def test_changes_and_random_starts_take_their_scope(scope, options, deployment, people):
    team, lacking, holding = pair(deployment, people, scope)
    for kind, request in {
        "runs": {"json": options | {"steps": 20}},
        "batches": {"json": options | {"steps": 20, "seeds": [1]}},
        "runs/uploads": {"content": run_as_parquet(team.local_run(**options))},
    }.items():
        assert refusal(lacking.http.post(f"{team.experiment}/{kind}", **request)) == MISSING, kind
        ok(holding.http.post(f"{team.experiment}/{kind}", **request))
    for table, row in (("runs", {"origin": "queued", "seed": 1}), ("batches", {"runs_total": 1})):
        with pytest.raises(psycopg.Error, match=f"do not hold: {scope}\\."):
            insert(lacking, table, **work_of(team, **options), **row)
        insert(holding, table, **work_of(team, **options), **row)


def test_uploading_a_models_run_takes_the_rodent_scope(deployment, people):
    team, lacking, holding = pair(deployment, people, "rodent")
    run = team.local_run()
    for controller in ({"type": "onnx"}, run.provenance["controller"] | {"profile": "explorer"}):
        run.provenance["controller"] = controller
        request = {"url": f"{team.experiment}/runs/uploads", "content": run_as_parquet(run)}
        assert refusal(lacking.http.post(**request)) == MISSING
        ok(holding.http.post(**request))


@pytest.mark.parametrize("scope", SCOPES)
def test_creating_takes_every_scope(scope, deployment, people):
    team, lacking, _ = pair(deployment, people, scope)
    for asked in ({"template": "open_field"}, {"document": team.document, "name": "New"}):
        assert refusal(lacking.http.post(f"{team.project}/experiments", json=asked)) == MISSING
    with lacking.sql() as db:
        made = _insert(db, "experiments", {"project_id": team.id})
        row = version_of(team, team.edited(name="New"), 1) | {"experiment_id": made["id"]}
        with pytest.raises(psycopg.Error, match=f"do not hold: {scope}\\."):
            _insert(db, "versions", row)


def test_a_source_cannot_change_type_or_go_without_its_own_scope(team):
    person, (lamp, tone, food) = team.add("researcher", ["light"]), team.document["stimuli"]
    for stimuli in ([lamp, food], [lamp, tone | {"type": "light"}, food]):
        assert refusal(team.save(team.edited(stimuli=stimuli), person)) == MISSING
    ok(team.save(team.edited(stimuli=[tone, lamp | {"id": "other"}, food]), person))


@pytest.mark.parametrize(
    ("scope", "acting"),
    [
        ("arena", action("door", door="gate", open=False)),
        ("arena", passage("in")),
        ("sound", action("source", source="tone", active=True)),
        ("treatment", action("treatment")),
    ],
)
def test_a_trigger_takes_the_scope_of_what_it_acts_on(scope, acting, deployment, people):
    team, lacking, only = pair(deployment, people, scope)
    lamp = trigger("lamp", "nest", action("source", source="lamp", active=True))
    guarded, document = trigger("t", "east", action("mark", name="m"), acting), team.edited()
    document["arena"]["entry_points"] = [{"id": "in", "position": [25, 75]}]
    ok(team.save(document))
    assert refusal(team.save(document | {"triggers": [guarded]}, lacking, 2)) == MISSING
    assert refusal(team.save(document | {"triggers": [guarded]}, only, 2)) == MISSING
    ok(team.save(document | {"triggers": [guarded]}, version=2))
    for changed in ([], [guarded | {"enabled": False}], [guarded | {"actions": []}]):
        assert refusal(team.save(document | {"triggers": changed}, lacking, 3)) == MISSING
    ok(team.save(document | {"triggers": [lamp, guarded]}, lacking, 3))


def test_a_repair_takes_the_scope_of_what_it_mends(team):
    person, broken = team.add("researcher", ["light"]), team.edited()
    broken["arena"]["doors"][0]["position"] = [54, 40]
    [found] = ok(person.http.post("/validate", json=broken))["diagnostics"]
    edit = {"document": broken, "edits": [{"patch": found["repair"]["patch"]}]}
    mended = ok(person.http.post("/edits/dry-run", json=edit))["document"]
    assert refusal(team.save(mended, person)) == MISSING
    ok(team.save(mended))


def test_names_notes_seeds_and_lengths_take_no_scope(team):
    person = team.add("researcher", [])
    ok(person.http.post(f"{team.experiment}/batches", json={"seeds": [8, 9], "steps": 7}))
    content = run_as_parquet(team.local_run(seed=99))
    ok(person.http.post(f"{team.experiment}/runs/uploads", content=content))
    ok(team.save(team.edited(name="Renamed", notes="Noted"), person))


def test_a_key_without_a_scope_is_for_leads(team):
    row = version_of(team, team.edited(unheard_of=1))
    with pytest.raises(psycopg.Error, match="do not hold: lead"):
        insert(team.add("researcher"), "versions", **row)
    insert(team.lead, "versions", **row)
