-- The queue. A worker leases a job, and only the holder of a lease can end it, so each result is
-- stored once however often the job is tried. Locks go from a batch or run to its jobs.

-- Ends a batch or a run, and with it the jobs that are left.
create function stop_work(work uuid, ending job_state, reason text) returns void
language plpgsql as $$
begin
    update batches set state = ending, error = reason, finished_at = clock_timestamp()
    where id = work and state in ('queued', 'running');
    update runs set state = ending, error = reason, finished_at = clock_timestamp()
    where id = work and state in ('queued', 'running');
    update jobs set state = ending, lease = null
    where work in (batch_id, run_id) and state in ('queued', 'running');
end $$;

create function cancel_work(work uuid) returns void
language plpgsql security definer as $$
declare
    project uuid;
    author uuid;
begin
    select project_id, created_by into project, author from batches where id = work
    union all
    select project_id, created_by from runs where id = work;
    perform require_role(project, 'researcher');
    if author is distinct from me() then
        perform require_role(project, 'lead');
    end if;
    perform stop_work(work, 'cancelled', null);
end $$;

-- Any member may open a run of a batch. It is queued the first time, and then kept.
create function open_batch_run(wanted_batch uuid, wanted_variant text, wanted_seed bigint) returns uuid
language plpgsql security definer as $$
declare
    batch batches;
    run runs;
begin
    perform require_role((select project_id from batches where id = wanted_batch), 'observer');
    select * into batch from batches where id = wanted_batch for no key update;
    select * into run from runs
    where (project_id, batch_id, seed) = (batch.project_id, batch.id, wanted_seed)
        and variant is not distinct from wanted_variant;
    if found and run.state not in ('failed', 'cancelled') then
        return run.id;
    elsif found then
        update runs set state = 'queued', error = null, finished_at = null where id = run.id;
    elsif exists (
        select from jobs where batch_id = batch.id and state = 'done'
            and variant is not distinct from wanted_variant and wanted_seed = any (seeds)
    ) then
        insert into runs (project_id, experiment_id, version, origin, batch_id, variant, seed, steps,
            changes, start, engine_version)
        values (batch.project_id, batch.experiment_id, batch.version, 'batch', batch.id, wanted_variant,
            wanted_seed, batch.steps, batch.changes, batch.start, batch.engine_version)
        returning * into run;
    else
        perform refuse(404, 'not-found', 'This batch has no finished run of that seed and variant.');
    end if;
    insert into jobs (project_id, run_id, variant, seeds)
    values (batch.project_id, run.id, wanted_variant, array[wanted_seed]);
    return run.id;
end $$;

create function note_recording() returns trigger
language plpgsql security definer as $$
begin
    update runs set state = 'done', bytes = octet_length(new.parquet), finished_at = clock_timestamp()
    where id = new.run_id and (origin = 'uploaded' or session_user <> 'rodent_app');
    if not found then
        perform refuse(403, 'forbidden', 'Only a worker records a queued run.');
    end if;
    return null;
end $$;
create trigger noted after insert on recordings for each row execute function note_recording();

create function count_jobs(out queued bigint, out running bigint)
language sql stable security definer as $$
    select (select count(*) from jobs where state = 'queued'),
        (select count(*) from jobs where state = 'running')
$$;

create function work_is_waiting() returns boolean
language sql stable security definer as $$
    select exists (select from jobs where state = 'queued')
        or exists (select from jobs where state = 'running' and lease_until < now())
$$;

-- Projects take turns, and within one a new batch's first chunk goes before an old one's next.
create function claim_job(lease_seconds integer) returns setof jobs
language plpgsql security definer as $$
declare
    project uuid;
    job jobs;
begin
    update jobs set state = 'queued', lease = null where id in (
        select id from jobs where state = 'running' and lease_until < now() for update skip locked);
    for project in
        select project_id from turns t
        where exists (select from jobs where project_id = t.project_id and state = 'queued')
        order by served_at
    loop
        update jobs set state = 'running', attempts = attempts + 1, lease = gen_random_uuid(),
            lease_until = now() + make_interval(secs => lease_seconds)
        where id = (
            select id from jobs where project_id = project and state = 'queued'
            order by position, created_at limit 1 for update skip locked)
        returning * into job;
        continue when not found;
        -- Nothing here waits for a lock, so a claim is never part of a deadlock.
        update turns set served_at = clock_timestamp()
        where project_id = (select project_id from turns where project_id = project for update skip locked);
        update batches set state = 'running' where id = (
            select id from batches where id = job.batch_id and state = 'queued' for no key update skip locked);
        update runs set state = 'running' where id = (
            select id from runs where id = job.run_id and state = 'queued' for no key update skip locked);
        return next job;
        return;
    end loop;
end $$;

-- False once the job has been cancelled, or given to another worker.
create function renew_lease(held uuid, lease_seconds integer) returns boolean
language plpgsql security definer as $$
begin
    update jobs set lease_until = now() + make_interval(secs => lease_seconds) where lease = held;
    return found;
end $$;

-- Returns the job of a lease that still holds, with it and its batch or run locked.
create function held_job(held uuid) returns setof jobs
language plpgsql as $$
begin
    perform from batches where id = (select batch_id from jobs where lease = held) for no key update;
    perform from runs where id = (select run_id from jobs where lease = held) for no key update;
    return query select * from jobs where lease = held for update;
end $$;

create function finish_job(held uuid, engine integer, content bytea, run_summary json) returns void
language plpgsql security definer as $$
declare
    job jobs;
    began_with integer;
begin
    select * into job from held_job(held);
    if not found then
        return;
    end if;
    began_with := coalesce(
        (select engine_version from batches where id = job.batch_id),
        (select engine_version from runs where id = job.run_id), engine);
    if began_with <> engine then
        perform stop_work(coalesce(job.batch_id, job.run_id), 'failed', format(
            'The batch was run by engine version %s, and the workers now have %s, which gives other '
            'results. Submit it again.', began_with, engine));
    elsif job.run_id is not null then
        update jobs set state = 'done', lease = null where id = job.id;
        update runs set summary = run_summary, engine_version = engine where id = job.run_id;
        insert into recordings values (job.project_id, job.run_id, content);
    else
        update jobs set state = 'done', lease = null, result = content where id = job.id;
        update batches set engine_version = engine, bytes = bytes + octet_length(content),
            runs_done = runs_done + cardinality(job.seeds),
            state = case when runs_done + cardinality(job.seeds) = runs_total
                then 'done'::job_state else 'running' end,
            finished_at = case when runs_done + cardinality(job.seeds) = runs_total
                then clock_timestamp() end
        where id = job.batch_id;
    end if;
end $$;

-- Gives a job back to be tried again or, with a reason, fails its batch or run.
create function abandon_job(held uuid, reason text) returns void
language plpgsql security definer as $$
declare
    job jobs;
begin
    select * into job from held_job(held);
    if found and reason is null then
        update jobs set state = 'queued', lease = null where id = job.id;
    elsif found then
        perform stop_work(coalesce(job.batch_id, job.run_id), 'failed', reason);
    end if;
end $$;

revoke execute on all functions in schema public from public;
grant execute on function refuse, setting, me to rodent_app, rodent_worker;
grant execute on function authenticate, my_projects, require_role, create_project, open_project,
    delete_my_account, cancel_work, open_batch_run, count_jobs to rodent_app;
grant execute on function leased_project, work_is_waiting, claim_job, renew_lease, finish_job,
    abandon_job to rodent_worker;

-- No caller's temporary table may stand in for a real one inside a function that runs as the owner.
do $$
declare
    definer regprocedure;
begin
    for definer in select oid from pg_proc where prosecdef and pronamespace = 'public'::regnamespace loop
        execute format('alter function %s set search_path = public, pg_temp', definer);
    end loop;
end $$;
