create table models (
    project_id uuid not null references projects on delete cascade,
    id uuid primary key default gen_random_uuid(),
    name text not null,
    last_number integer not null default 0,  -- never lowered, so no number is used twice
    created_by uuid default me() references accounts.users on delete set null,
    created_at timestamptz not null default clock_timestamp(),
    unique (project_id, id),
    unique (project_id, name)
);
create index on models (project_id, created_at, id);
create index on models (created_by);

create table model_versions (
    project_id uuid not null,
    id uuid primary key default gen_random_uuid(),
    model_id uuid not null,
    number integer not null,
    info json not null,  -- what the model check found
    about json not null,  -- what the uploader said
    onnx bytea not null,
    weights bytea,
    sha256 text generated always as (encode(sha256(onnx), 'hex')) stored,
    weights_sha256 text generated always as (encode(sha256(weights), 'hex')) stored,
    bytes bigint generated always as (octet_length(onnx) + coalesce(octet_length(weights), 0)) stored,
    created_by uuid default me() references accounts.users on delete set null,
    created_at timestamptz not null default clock_timestamp(),
    unique (project_id, id),
    unique (project_id, model_id, number),
    foreign key (project_id, model_id) references models (project_id, id) on delete cascade
);
alter table model_versions alter onnx set storage external, alter weights set storage external;
create index on model_versions (model_id, created_at, id);
create index on model_versions (created_by);

-- All that it takes to make a live run again: its journal, and the actions that models chose.
create table live_runs (
    project_id uuid not null,
    id uuid primary key default gen_random_uuid(),
    experiment_id uuid not null,
    version integer not null,
    document json not null,
    steps bigint not null,
    engine_version integer not null,
    continues uuid,  -- the saved run that it was made from, which may since have gone
    first_controller json,  -- of a continued run that began under one that is not registered
    episode_lengths json,  -- by checksum, those that the saved run gave its models
    journal json not null,  -- its interventions, each with its step and author
    step bigint not null default 0,
    running boolean not null default false,
    speed float8 not null default 1,
    holder uuid not null,  -- the one connection that may go on with it
    last_command text,  -- so that one repeated after a lost reply is not carried out twice
    last_saved uuid,
    created_by uuid default me() references accounts.users on delete set null,
    created_at timestamptz not null default clock_timestamp(),
    updated_at timestamptz not null default now(),
    unique (project_id, id),
    foreign key (project_id, experiment_id, version)
        references versions (project_id, experiment_id, number) on delete cascade
) with (fillfactor = 50);
create index on live_runs (project_id, created_at, id);
create index on live_runs (created_by);

create table live_actions (
    project_id uuid not null,
    live_id uuid not null,
    first_step bigint not null,
    actions bytea not null,  -- (step, turn and speed) as little-endian 64-bit floats
    primary key (project_id, live_id, first_step),
    foreign key (project_id, live_id) references live_runs (project_id, id) on delete cascade
);

-- What keeps a version from being deleted. The check waits for the end of the transaction, so that
-- a whole project can still go.
create table model_uses (
    project_id uuid not null,
    version_id uuid not null,
    batch_id uuid,
    run_id uuid,
    live_id uuid,
    check (num_nonnulls(batch_id, run_id, live_id) = 1),
    unique nulls not distinct (project_id, version_id, batch_id, run_id, live_id),
    constraint model_in_use foreign key (project_id, version_id)
        references model_versions (project_id, id) deferrable initially deferred,
    foreign key (project_id, batch_id) references batches (project_id, id) on delete cascade,
    foreign key (project_id, run_id) references runs (project_id, id) on delete cascade,
    foreign key (project_id, live_id) references live_runs (project_id, id) on delete cascade
);
create index on model_uses (batch_id);
create index on model_uses (run_id);
create index on model_uses (live_id);

do $$
declare
    name text;
begin
    foreach name in array array['models', 'model_versions', 'live_runs', 'live_actions', 'model_uses'] loop
        execute format('alter table %I enable row level security, force row level security', name);
        execute format('create policy members_read on %I for select to rodent_app
            using (project_id in (select my_projects(''observer'')))', name);
        execute format('create policy researchers_add on %I for insert to rodent_app
            with check (project_id in (select my_projects(''researcher'')))', name);
        execute format('grant select on %I to rodent_app', name);
    end loop;
    foreach name in array array['models', 'model_versions'] loop
        execute format('create policy workers_read on %I for select to rodent_worker
            using (project_id = (select leased_project()))', name);
        execute format('grant select on %I to rodent_worker', name);
    end loop;
    foreach name in array array['live_runs', 'live_actions'] loop
        execute format('create policy researchers_delete on %I for delete to rodent_app
            using (project_id in (select my_projects(''researcher'')))', name);
        execute format('grant delete on %I to rodent_app', name);
    end loop;
end $$;
create policy researchers_change on live_runs for update to rodent_app
    using (project_id in (select my_projects('researcher')));

-- A model's row stays as long as its project, since it holds the count of its versions.
create policy leads_delete on model_versions for delete to rodent_app
    using (project_id in (select my_projects('lead')));
grant delete on model_versions to rodent_app;
grant insert (project_id, name) on models to rodent_app;
grant insert (project_id, model_id, info, about, onnx, weights) on model_versions to rodent_app;
grant insert (project_id, experiment_id, version, document, steps, engine_version, continues,
        first_controller, episode_lengths, journal, step, holder),
    update (first_controller, episode_lengths, journal, step, running, speed, holder, last_command,
        last_saved, updated_at)
    on live_runs to rodent_app;
grant insert on live_actions, model_uses to rodent_app;

-- The lock on the model makes uploads at the same moment take their numbers in turn.
create function number_model_version() returns trigger
language plpgsql security definer set search_path = public, pg_temp as $$
begin
    perform require_role(new.project_id, 'researcher');
    update models set last_number = last_number + 1
    where (project_id, id) = (new.project_id, new.model_id) returning last_number into new.number;
    if not found then
        perform refuse(404, 'not-found', 'There is no such model in your projects.');
    end if;
    return new;
end $$;
create trigger numbered before insert on model_versions for each row execute function number_model_version();

-- No service is granted an update. This stops the owner too.
create function refuse_model_change() returns trigger
language plpgsql set search_path = public, pg_temp as $$
begin
    raise insufficient_privilege using message = 'A model''s version never changes. Upload another.';
end $$;
create trigger unchanging
    before update of project_id, id, model_id, number, info, about, onnx, weights, created_at
    on model_versions for each row execute function refuse_model_change();

-- The scopes and the author of each intervention are checked as it joins the journal. Those that
-- a continued run inherits were checked with the saved run.
create function guard_journal() returns trigger
language plpgsql security definer set search_path = public, pg_temp as $$
declare
    earlier jsonb := old.journal;
    inherited jsonb;
    added jsonb;
begin
    if tg_op = 'INSERT' then
        select changes into inherited from runs
        where (project_id, experiment_id, id) = (new.project_id, new.experiment_id, new.continues);
    end if;
    select jsonb_agg(entry) into added
    from jsonb_array_elements(new.journal::jsonb) with ordinality as entries (entry, place)
    where entry is distinct from earlier -> (place::integer - 1) and not exists (
        select from jsonb_array_elements(inherited -> (entry ->> 'step')) made
        -- A queued run's recording names its model apart from its changes.
        where entry -> 'change' in (made, made #- '{controller,model}', made - 'controller'));
    perform require_scopes(new.project_id, array(
        select scopes_of_run(
            document::jsonb, jsonb_build_object('0', jsonb_path_query_array(added, '$.change')), 'experiment')
        from (
            select new.document union all select v.document from versions v
            where (v.project_id, v.experiment_id, v.number) = (new.project_id, new.experiment_id, new.version)
        ) documents));
    if exists (select from jsonb_array_elements(added) entry where entry ->> 'author' <> me()::text) then
        perform refuse(403, 'forbidden', 'An intervention cannot be made in another''s name.');
    end if;
    return new;
end $$;
create trigger guard before insert or update of journal on live_runs
    for each row execute function guard_journal();

-- A live run is saved through this function alone, with the changes that its journal let in.
alter table runs drop constraint runs_origin_check,
    add constraint runs_origin_check check (origin in ('queued', 'batch', 'uploaded', 'live'));
create policy not_live on runs as restrictive for insert to rodent_app with check (origin <> 'live');
drop trigger guard on runs;
create trigger guard before insert on runs for each row when (new.batch_id is null and new.origin <> 'live')
    execute function guard_run();

create or replace function note_recording() returns trigger
language plpgsql security definer set search_path = public, pg_temp as $$
begin
    update runs set state = 'done', bytes = octet_length(new.parquet), finished_at = clock_timestamp()
    where id = new.run_id and (origin in ('uploaded', 'live') or session_user <> 'rodent_app');
    if not found then
        perform refuse(403, 'forbidden', 'Only a worker records a queued run.');
    end if;
    return null;
end $$;

create function save_live_run(wanted uuid, run_summary json, content bytea) returns uuid
language plpgsql security definer set search_path = public, pg_temp as $$
declare
    live live_runs;
    run uuid;
begin
    select * into live from live_runs where id = wanted;
    perform require_role(live.project_id, 'researcher');
    insert into runs (project_id, experiment_id, version, origin, seed, steps, changes, start, summary,
        engine_version)
    select live.project_id, live.experiment_id, live.version, 'live',
        (live.document -> 'simulation' ->> 'seed')::bigint, live.step,
        coalesce(json_object_agg(step, changes), '{}'), 'experiment', run_summary, live.engine_version
    from (
        select entry ->> 'step' as step, json_agg(entry -> 'change') as changes
        from json_array_elements(live.journal) entry group by 1
    ) by_step
    returning id into run;
    insert into recordings values (live.project_id, run, content);
    insert into model_uses (project_id, version_id, run_id)
    select project_id, version_id, run from model_uses where live_id = wanted;
    return run;
end $$;

create trigger "model.uploaded" after insert on model_versions for each row
    execute function record_action('model.uploaded', model_id, number, sha256);
create trigger "model.version_deleted" after delete on model_versions for each row
    execute function record_action('model.version_deleted', model_id, number);

revoke execute on function number_model_version, refuse_model_change, guard_journal, save_live_run from public;
grant execute on function save_live_run to rodent_app;
