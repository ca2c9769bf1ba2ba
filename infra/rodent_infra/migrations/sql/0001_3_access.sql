-- Who may see and do what. The services' roles own nothing, and cannot bypass any of it.
-- Functions that are `security definer` run as the owner, so each makes its own checks.
create schema rules;
-- Filled from `rodent.schemas.scopes` at every migration. A null scope is for any researcher.
create table rules.key_scopes (key text primary key, scope text);
create table rules.type_scopes (type text primary key, scope text not null);

create function my_projects(at_least member_role) returns setof uuid
language plpgsql stable security definer as $$
begin
    return query
    select m.project_id from members m join accounts.users u using (email)
    where u.id = me() and m.role >= at_least
        and m.project_id = coalesce(setting('only_project')::uuid, m.project_id)
        and (at_least = 'observer' or setting('read_only') is null);
end $$;

create function require_role(project uuid, at_least member_role) returns void
language plpgsql stable as $$
begin
    if project in (select my_projects(at_least)) then
        return;
    elsif project is null or project not in (select my_projects('observer')) then
        perform refuse(404, 'not-found', 'There is no such thing in your projects.');
    elsif setting('read_only') is not null then
        perform refuse(403, 'token-limited', 'This token can only read. Use another.');
    end if;
    perform refuse(403, 'role-too-low', format('Only a %s may do this. Ask a lead.', at_least));
end $$;

create function leased_project() returns uuid
language plpgsql stable security definer as $$
begin
    return (select project_id from jobs where lease = setting('lease')::uuid and lease_until > now());
end $$;

do $$
declare
    name text;
begin
    foreach name in array array[
        'projects', 'members', 'audit', 'experiments', 'versions', 'batches', 'variants', 'runs',
        'recordings', 'jobs', 'turns', 'submissions'
    ] loop
        execute format('alter table %I enable row level security, force row level security', name);
        execute format('create policy members_read on %I for select to rodent_app
            using (project_id in (select my_projects(''observer'')))', name);
    end loop;
    foreach name in array array[
        'experiments', 'versions', 'batches', 'variants', 'runs', 'recordings', 'jobs', 'submissions'
    ] loop
        execute format('create policy researchers_add on %I for insert to rodent_app
            with check (project_id in (select my_projects(''researcher'')))', name);
    end loop;
    foreach name in array array['projects', 'members', 'experiments', 'batches', 'runs'] loop
        execute format('create policy leads_delete on %I for delete to rodent_app
            using (project_id in (select my_projects(''lead'')))', name);
        execute format('grant delete on %I to rodent_app', name);
    end loop;
    foreach name in array array['versions', 'batches', 'variants', 'runs'] loop
        execute format('create policy workers_read on %I for select to rodent_worker
            using (project_id = (select leased_project()))', name);
        execute format('grant select on %I to rodent_worker', name);
    end loop;
end $$;

create policy leads_rename on projects for update to rodent_app
    using (project_id in (select my_projects('lead')));
create policy leads_add on members for insert to rodent_app
    with check (project_id in (select my_projects('lead')));
create policy leads_change on members for update to rodent_app
    using (project_id in (select my_projects('lead')));

-- Nobody adds to a batch or run of someone else's, whose results would then not be its author's.
create policy own_work on variants as restrictive for insert to rodent_app
    with check (exists (select from batches b where b.id = batch_id and b.created_by = me()));
create policy own_work on jobs as restrictive for insert to rodent_app
    with check (exists (select from batches b where b.id = jobs.batch_id and b.created_by = me())
        or exists (select from runs r where r.id = run_id and r.created_by = me() and r.origin = 'queued'));

-- Columns that are not granted take their defaults, so ids, authors and states cannot be forged.
-- Nothing may update a version.
grant select on projects, members, audit, experiments, versions, batches, variants, runs,
    recordings, submissions to rodent_app;
grant select (project_id, id, batch_id, run_id, position, variant, seeds, state, attempts, result)
    on jobs to rodent_app;
grant update (name) on projects to rodent_app;
grant insert (project_id, email, role, scopes), update (role, scopes) on members to rodent_app;
grant insert (project_id) on experiments to rodent_app;
grant insert (project_id, experiment_id, number, document, sha256, warnings, note, copied_from)
    on versions to rodent_app;
grant insert (project_id, experiment_id, version, steps, changes, start, runs_total)
    on batches to rodent_app;
grant insert (project_id, batch_id, name, position, overrides, document) on variants to rodent_app;
grant insert (project_id, experiment_id, version, origin, seed, steps, changes, start, summary,
    engine_version) on runs to rodent_app;
grant insert on recordings to rodent_app;
grant insert (project_id, batch_id, run_id, position, variant, seeds) on jobs to rodent_app;
grant insert (project_id, key, request_sha256, made) on submissions to rodent_app;

-- Scopes ---------------------------------------------------------------------------------------

-- The scopes that turning one document into another takes. 'lead' is held by leads alone.
create function scopes_between(old_document jsonb, new_document jsonb) returns setof text
language sql stable as $$
    select case when k.key is null then 'lead' else k.scope end
    from jsonb_object_keys(old_document || new_document) changed (key)
    left join rules.key_scopes k using (key)
    where key <> 'stimuli' and old_document -> key is distinct from new_document -> key
    union
    select coalesce(t.scope, 'lead')
    from jsonb_array_elements(
        coalesce(old_document -> 'stimuli', '[]') || coalesce(new_document -> 'stimuli', '[]')
    ) source
    left join rules.type_scopes t on t.type = source ->> 'type'
    where t.type is null
        or jsonb_path_query_array(old_document, '$.stimuli[*] ? (@.type == $type)', source)
        <> jsonb_path_query_array(new_document, '$.stimuli[*] ? (@.type == $type)', source)
$$;

-- The scopes that a run's interventions, {step: [change, ...]}, and its start take.
create function scopes_of_run(document jsonb, changes jsonb, start text) returns setof text
language sql stable as $$
    select scope from rules.key_scopes
    where (key = 'arena' and jsonb_path_exists(changes, '$.*.doors.*'))
        or (key = 'controller' and jsonb_path_exists(changes, '$.*.controller ? (@ != null)'))
        or (key = 'rat' and start <> 'experiment')
    union
    select t.scope
    from jsonb_array_elements(document -> 'stimuli') source
    join rules.type_scopes t on t.type = source ->> 'type'
    where jsonb_path_exists(changes, '$.*.stimuli.keyvalue() ? (@.key == $id)', source)
$$;

create function require_scopes(project uuid, needed text[]) returns void
language plpgsql stable as $$
declare
    missing text;
begin
    perform require_role(project, 'researcher');
    select string_agg(distinct scope, ', ' order by scope) into missing
    from unnest(needed) scope, members m join accounts.users u using (email)
    where m.project_id = project and u.id = me() and m.role <> 'lead'
        and scope is not null and not (scope = any (m.scopes) and scope <> 'lead');
    if missing is not null then
        perform refuse(403, 'scope-missing',
            format('This takes a scope that you do not hold: %s. Ask a lead.', missing));
    end if;
end $$;

create function guard_version() returns trigger
language plpgsql security definer as $$
declare
    experiment experiments;
    base jsonb;
begin
    perform require_role(new.project_id, 'researcher');
    select * into experiment from experiments
    where (project_id, id) = (new.project_id, new.experiment_id) for no key update;
    if not found then
        perform refuse(404, 'not-found', 'There is no such experiment in your projects.');
    elsif new.number <> experiment.version + 1 then
        perform refuse(412, 'stale-version', format(
            'Someone has saved version %s meanwhile, so nothing was saved. Load it and edit again, '
            'or save yours as a new experiment.', experiment.version));
    end if;
    select document into base from versions
    where project_id = new.project_id and case when new.number = 1 then id = new.copied_from
        else (experiment_id, number) = (new.experiment_id, experiment.version) end;
    perform require_scopes(new.project_id, array(
        select scopes_between(coalesce(base, '{}'), new.document::jsonb)
        union
        select scope from rules.key_scopes where base is null
        union
        select scope from rules.type_scopes where base is null));
    update experiments
    set version = new.number, name = new.document ->> 'name', updated_at = clock_timestamp()
    where id = new.experiment_id;
    return new;
end $$;
create trigger guard before insert on versions for each row execute function guard_version();

create function guard_variant() returns trigger
language plpgsql security definer as $$
declare
    batch record;
begin
    perform require_role(new.project_id, 'researcher');
    select b.*, v.document into batch from batches b
    join versions v on (v.experiment_id, v.number) = (b.experiment_id, b.version)
    where (b.project_id, b.id) = (new.project_id, new.batch_id);
    perform require_scopes(new.project_id, array(
        select scopes_between(batch.document::jsonb, new.document::jsonb)
        union
        select scopes_of_run(new.document::jsonb, batch.changes::jsonb, batch.start)));
    return new;
end $$;
create trigger guard before insert on variants for each row execute function guard_variant();

create function guard_run() returns trigger
language plpgsql security definer as $$
begin
    perform require_scopes(new.project_id, array(
        select scopes_of_run(document::jsonb, new.changes::jsonb, new.start) from versions
        where (project_id, experiment_id, number) = (new.project_id, new.experiment_id, new.version)));
    return new;
end $$;
create trigger guard before insert on batches for each row execute function guard_run();
-- A run of a batch was allowed with its batch.
create trigger guard before insert on runs for each row when (new.batch_id is null)
    execute function guard_run();

-- Projects and their members -------------------------------------------------------------------

create function require_whole_account() returns void
language plpgsql stable as $$
begin
    if me() is null or coalesce(setting('only_project'), setting('read_only')) is not null then
        perform refuse(403, 'token-limited', 'This token is limited. Use one without limits.');
    end if;
end $$;

create function create_project(new_name text, first_template text) returns uuid
language plpgsql security definer as $$
declare
    project uuid;
begin
    perform require_whole_account();
    insert into projects (name, template) values (new_name, first_template)
    returning project_id into project;
    insert into turns (project_id) values (project);
    insert into members (project_id, email, role, joined_at)
    select project, email, 'lead', now() from accounts.users where id = me();
    return project;
end $$;

create function open_project(project uuid) returns void
language sql security definer as $$
    update members set joined_at = now()
    where project_id = project and joined_at is null and project in (select my_projects('observer'))
        and email = (select email from accounts.users where id = me())
$$;

-- An invited lead does not count: that address may never have an account.
create function keep_a_lead() returns trigger
language plpgsql security definer as $$
declare
    project_name text;
begin
    select name into project_name from projects where project_id = old.project_id for no key update;
    if found and not exists (
        select from members where project_id = old.project_id and role = 'lead' and joined_at is not null
    ) then
        perform refuse(409, 'only-lead', format(
            'The project %L would have no lead. Have another lead open it first, or delete it.',
            project_name));
    end if;
    return null;
end $$;
create trigger keep_a_lead after update of role or delete on members
    for each row when (old.role = 'lead') execute function keep_a_lead();

-- Their work stays with the projects, without their name or address.
create function delete_my_account() returns void
language plpgsql security definer as $$
declare
    address text := (select email from accounts.users where id = me());
begin
    perform require_whole_account();
    delete from members where email = address;
    update audit set details = details - 'email' where details ? 'email' and details ->> 'email' = address;
    delete from accounts.links where email = address;
    delete from accounts.users where id = me();
end $$;

-- The audit trail ------------------------------------------------------------------------------

-- Its arguments are the action, and then the columns to keep.
create function record_action() returns trigger
language plpgsql security definer as $$
declare
    fields jsonb := to_jsonb(coalesce(new, old));
begin
    insert into audit (project_id, action, details)
    select project_id, tg_argv[0],
        (select jsonb_object_agg(key, fields -> key) from unnest(tg_argv[1:]) key)
    from projects where project_id = (fields ->> 'project_id')::uuid;
    return null;
end $$;

do $$
declare
    entry text[];
begin
    foreach entry slice 1 in array array[
        ['projects', 'insert', 'project.created', 'name'],
        ['projects', 'update of name', 'project.renamed', 'name'],
        ['members', 'insert', 'member.added', 'email, role, scopes'],
        ['members', 'update of role, scopes', 'member.changed', 'email, role, scopes'],
        ['members', 'update of joined_at', 'member.joined', 'email'],
        ['members', 'delete', 'member.removed', 'email'],
        ['versions', 'insert', 'experiment.saved', 'experiment_id, number, note'],
        ['experiments', 'delete', 'experiment.deleted', 'id, name'],
        ['batches', 'insert', 'batch.submitted', 'id, experiment_id, version, runs_total'],
        ['batches', 'delete', 'batch.deleted', 'id'],
        ['runs', 'insert', 'run.added', 'id, experiment_id, version, origin'],
        ['runs', 'delete', 'run.deleted', 'id']
    ] loop
        execute format('create trigger %I after %s on %I for each row execute function record_action(%L, %s)',
            entry[3], entry[2], entry[1], entry[3], entry[4]);
    end loop;
end $$;
create trigger cancelled after update of state on batches for each row
    when (new.state = 'cancelled') execute function record_action('batch.cancelled', id);
create trigger cancelled after update of state on runs for each row
    when (new.state = 'cancelled') execute function record_action('run.cancelled', id);
