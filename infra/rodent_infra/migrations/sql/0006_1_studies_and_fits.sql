-- A study or a fit is a row of `batches`, so it is queued, counted, cancelled and deleted as one.
-- A study's runs are its animals, and a fit's are the parts of its progress.
alter table batches add kind text not null default 'batch' check (kind in ('batch', 'study', 'fit'));
-- Of a study's job: the group, the first animal and the number of animals. The job that concludes
-- has none, and is queued once the others are done.
alter table jobs add piece integer[];

create table plans (
    project_id uuid not null,
    batch_id uuid not null,
    about json not null,  -- the little that a list shows
    plan json not null,  -- all that a worker needs
    bytes bigint generated always as (octet_length(plan::text)) stored,
    primary key (project_id, batch_id),
    foreign key (project_id, batch_id) references batches (project_id, id) on delete cascade
);
create index on plans (batch_id);

create table result_files (
    project_id uuid not null,
    batch_id uuid not null,
    name text not null,
    content bytea not null,
    primary key (batch_id, name),
    foreign key (project_id, batch_id) references batches (project_id, id) on delete cascade
);

do $$
declare
    name text;
begin
    foreach name in array array['plans', 'result_files'] loop
        execute format('alter table %I enable row level security, force row level security', name);
        execute format('create policy members_read on %I for select to rodent_app
            using (project_id in (select my_projects(''observer'')))', name);
    end loop;
    foreach name in array array['plans', 'jobs', 'recordings'] loop
        execute format('create policy workers_read on %I for select to rodent_worker
            using (project_id = (select leased_project()))', name);
    end loop;
end $$;
create policy own_work on plans for insert to rodent_app
    with check (project_id in (select my_projects('researcher'))
        and exists (select from batches b where b.id = batch_id and b.created_by = me()));

grant select on plans, result_files to rodent_app;
grant insert (project_id, batch_id, about, plan) on plans to rodent_app;
grant insert (kind) on batches to rodent_app;
grant insert (piece) on jobs to rodent_app;
grant select on plans, recordings to rodent_worker;
grant select (project_id, batch_id, result) on jobs to rodent_worker;

-- Each document in a study's plan takes the scopes that it would as a batch's variant.
create function guard_plan() returns trigger
language plpgsql security definer set search_path = public, pg_temp as $$
begin
    perform require_scopes(new.project_id, array(
        select scopes_between(v.document::jsonb, own)
        from batches b
        join versions v on (v.experiment_id, v.number) = (b.experiment_id, b.version)
        cross join (
            select jsonb_path_query(new.plan::jsonb, '$.groups[*].document')
            union select jsonb_path_query(new.plan::jsonb, '$.experiment')) documents (own)
        where (b.project_id, b.id) = (new.project_id, new.batch_id)));
    return new;
end $$;
create trigger guard before insert on plans for each row execute function guard_plan();

drop trigger "batch.submitted" on batches;
drop trigger "batch.deleted" on batches;
drop trigger cancelled on batches;
do $$
declare
    kind text;
    creation text := 'create trigger %1$I after %2$s on batches for each row when (%3$s)
        execute function record_action(%1$L, %4$s)';
begin
    foreach kind in array array['batch', 'study', 'fit'] loop
        execute format(creation, kind || '.submitted', 'insert', format('new.kind = %L', kind),
            'id, experiment_id, version' || case when kind = 'batch' then ', runs_total' else '' end);
        execute format(creation, kind || '.deleted', 'delete', format('old.kind = %L', kind), 'id');
        execute format(creation, kind || '.cancelled', 'update of state',
            format('new.kind = %L and new.state = ''cancelled''', kind), 'id');
    end loop;
end $$;

-- A fit is one job, so its worker says how far it has got.
create function note_progress(held uuid, done bigint) returns void
language sql security definer set search_path = public, pg_temp as $$
    update batches set runs_done = least(done, runs_total)
    where id = (select batch_id from jobs where lease = held) and kind = 'fit' and state = 'running'
$$;

-- A job ends with content: a recording, a chunk or a piece. Or it ends its study or fit, with files.
drop function finish_job;
create function finish_job(
    held uuid, engine integer, content bytea, run_summary json, names text[], files bytea[]
) returns void
language plpgsql security definer set search_path = public, pg_temp as $$
declare
    job jobs;
    batch batches;
    began_with integer;
begin
    select * into job from held_job(held);
    if not found then
        return;
    end if;
    select * into batch from batches where id = job.batch_id;
    began_with := coalesce(batch.engine_version, (select engine_version from runs where id = job.run_id), engine);
    if began_with <> engine then
        perform stop_work(coalesce(job.batch_id, job.run_id), 'failed', format(
            'The %s was run by engine version %s, and the workers now have %s, which gives other '
            'results. Submit it again.', coalesce(batch.kind, 'batch'), began_with, engine));
    elsif job.run_id is not null then
        update jobs set state = 'done', lease = null where id = job.id;
        update runs set summary = run_summary, engine_version = engine where id = job.run_id;
        insert into recordings values (job.project_id, job.run_id, content);
    elsif batch.kind <> 'batch' and job.piece is null then
        update jobs set state = 'done', lease = null where id = job.id;
        delete from jobs where batch_id = batch.id and id <> job.id;
        insert into result_files select job.project_id, batch.id, * from unnest(names, files);
        update batches set engine_version = engine, runs_done = runs_total, state = 'done',
            bytes = (select sum(octet_length(file)) from unnest(files) file),
            finished_at = clock_timestamp()
        where id = batch.id;
    else
        update jobs set state = 'done', lease = null, result = content where id = job.id;
        update batches set engine_version = engine, bytes = bytes + octet_length(content),
            runs_done = runs_done + coalesce(job.piece[3], cardinality(job.seeds)), state = 'running'
        where id = batch.id returning * into batch;
        if batch.runs_done = batch.runs_total and batch.kind = 'batch' then
            update batches set state = 'done', finished_at = clock_timestamp() where id = batch.id;
        elsif batch.runs_done = batch.runs_total then
            insert into jobs (project_id, batch_id, seeds, request_id)
            values (job.project_id, batch.id, '{}', job.request_id);
        end if;
    end if;
end $$;

revoke execute on function guard_plan, note_progress, finish_job from public;
grant execute on function note_progress, finish_job to rodent_worker;
