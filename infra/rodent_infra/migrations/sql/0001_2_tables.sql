-- Every table here has `project_id`, and it is part of every key that joins two of them: foreign-key
-- and unique checks see hidden rows, and could otherwise join teams or tell of another's rows.
create type member_role as enum ('observer', 'researcher', 'lead');
create type job_state as enum ('queued', 'running', 'done', 'failed', 'cancelled');

create table projects (
    project_id uuid primary key default gen_random_uuid(),
    name text not null,
    template text,
    created_by uuid default me() references accounts.users on delete set null,
    created_at timestamptz not null default clock_timestamp()
);
create index on projects (created_by);

-- A member is an address. Whoever has confirmed it has the access, now or on signing up.
create table members (
    project_id uuid not null references projects on delete cascade,
    id uuid primary key default gen_random_uuid(),
    email text not null check (email = lower(email)),
    role member_role not null,
    scopes text[] not null default '{}',
    joined_at timestamptz,
    created_at timestamptz not null default clock_timestamp(),
    constraint one_membership unique (email, project_id)
);
create index on members (project_id, created_at, id);

create table audit (
    project_id uuid not null references projects on delete cascade,
    id uuid primary key default gen_random_uuid(),
    action text not null,
    details jsonb not null,
    created_by uuid default me() references accounts.users on delete set null,
    created_at timestamptz not null default clock_timestamp()
);
create index on audit (project_id, created_at, id);
create index on audit (created_by);
create index on audit ((details ->> 'email')) where details ? 'email';

-- `name` and `version` follow the newest version.
create table experiments (
    project_id uuid not null references projects on delete cascade,
    id uuid primary key default gen_random_uuid(),
    name text,
    version integer not null default 0,
    created_by uuid default me() references accounts.users on delete set null,
    created_at timestamptz not null default clock_timestamp(),
    updated_at timestamptz not null default clock_timestamp(),
    unique (project_id, id),
    constraint one_name unique (project_id, name)
);
create index on experiments (project_id, created_at, id);
create index on experiments (created_by);

-- Documents are `json`, which keeps their text; `jsonb` would rewrite numbers and reorder keys.
create table versions (
    project_id uuid not null,
    id uuid primary key default gen_random_uuid(),
    experiment_id uuid not null,
    number integer not null,
    document json not null,
    sha256 text not null,
    warnings json not null,
    note text not null default '',
    copied_from uuid,  -- a version; kept as a record even once that is deleted
    bytes bigint generated always as (octet_length(document::text)) stored,
    created_by uuid default me() references accounts.users on delete set null,
    created_at timestamptz not null default clock_timestamp(),
    constraint one_successor unique (project_id, experiment_id, number),
    foreign key (project_id, experiment_id) references experiments (project_id, id) on delete cascade
);
create index on versions (experiment_id, created_at, id);
create index on versions (created_by);

create table batches (
    project_id uuid not null,
    id uuid primary key default gen_random_uuid(),
    experiment_id uuid not null,
    version integer not null,
    steps bigint not null,
    changes json not null,
    start text not null,
    state job_state not null default 'queued',
    runs_total bigint not null,
    runs_done bigint not null default 0,
    error text,
    engine_version integer,  -- of the first worker to finish a part
    bytes bigint not null default 0,
    created_by uuid default me() references accounts.users on delete set null,
    created_at timestamptz not null default clock_timestamp(),
    finished_at timestamptz,
    unique (project_id, id),
    foreign key (project_id, experiment_id, version)
        references versions (project_id, experiment_id, number) on delete cascade
);
create index on batches (project_id, created_at, id);
create index on batches (experiment_id, created_at, id);
create index on batches (created_by);

create table variants (
    project_id uuid not null,
    batch_id uuid not null,
    name text not null,
    position integer not null,
    overrides json not null,
    document json not null,
    bytes bigint generated always as (octet_length(document::text)) stored,
    primary key (project_id, batch_id, name),
    foreign key (project_id, batch_id) references batches (project_id, id) on delete cascade
);

create table runs (
    project_id uuid not null,
    id uuid primary key default gen_random_uuid(),
    experiment_id uuid not null,
    version integer not null,
    origin text not null check (origin in ('queued', 'batch', 'uploaded')),
    batch_id uuid,
    variant text,
    seed bigint not null,
    steps bigint not null,
    changes json not null,
    start text not null,
    state job_state not null default 'queued',
    error text,
    engine_version integer,
    summary json,
    bytes bigint not null default 0,
    created_by uuid default me() references accounts.users on delete set null,
    created_at timestamptz not null default clock_timestamp(),
    finished_at timestamptz,
    unique (project_id, id),
    foreign key (project_id, experiment_id, version)
        references versions (project_id, experiment_id, number) on delete cascade,
    foreign key (project_id, batch_id) references batches (project_id, id) on delete cascade
);
create unique index on runs (project_id, batch_id, variant, seed) nulls not distinct
    where batch_id is not null;
create index on runs (project_id, created_at, id) include (bytes);
create index on runs (experiment_id, created_at, id);
create index on runs (created_by);

create table recordings (
    project_id uuid not null,
    run_id uuid not null,
    parquet bytea not null,
    primary key (project_id, run_id),
    foreign key (project_id, run_id) references runs (project_id, id) on delete cascade
);
alter table recordings alter parquet set storage external;  -- it is compressed already

-- A job is one run to record, or one chunk of a batch, whose result stays here as Arrow.
create table jobs (
    project_id uuid not null,
    id uuid primary key default gen_random_uuid(),
    batch_id uuid,
    run_id uuid,
    position integer not null default 0,
    variant text,
    seeds bigint[] not null,
    request_id text default setting('request'),
    state job_state not null default 'queued',
    attempts integer not null default 0,
    lease uuid unique,
    lease_until timestamptz,
    result bytea,
    created_at timestamptz not null default clock_timestamp(),
    check (num_nonnulls(batch_id, run_id) = 1),
    foreign key (project_id, batch_id) references batches (project_id, id) on delete cascade,
    foreign key (project_id, run_id) references runs (project_id, id) on delete cascade
);
alter table jobs alter result set storage external;
create index on jobs (project_id, position, created_at) where state = 'queued';
create index on jobs (lease_until) where state = 'running';
create index on jobs (batch_id, position);
create index on jobs (run_id);

-- When each project last had a job taken. The one that has waited longest goes next.
create table turns (
    project_id uuid primary key references projects on delete cascade,
    served_at timestamptz not null default '-infinity'
);

-- What an Idempotency-Key has already made.
create table submissions (
    project_id uuid not null references projects on delete cascade,
    created_by uuid not null default me() references accounts.users on delete cascade,
    key text not null,
    request_sha256 bytea not null,
    made uuid not null,
    primary key (created_by, key, project_id)
);
create index on submissions (project_id);
