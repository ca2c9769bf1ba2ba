-- Accounts hold no project's data. Only the gateway's role can see them.
create schema accounts;
grant usage on schema accounts to rodent_app;

create table accounts.users (
    id uuid primary key default gen_random_uuid(),
    email text not null unique check (email = lower(email)),
    name text not null default '',
    password_hash text,
    totp_secret text,  -- encrypted; in force once `totp_timecode` is set
    totp_timecode bigint,  -- of the last code accepted, which cannot be used again
    created_at timestamptz not null default clock_timestamp()
);

create table accounts.tokens (
    id uuid primary key default gen_random_uuid(),
    user_id uuid not null references accounts.users on delete cascade,
    hash bytea not null unique,
    kind text not null check (kind in ('session', 'api')),
    name text not null default '',
    project_id uuid,
    read_only boolean not null default false,
    expires_at timestamptz,
    created_at timestamptz not null default clock_timestamp()
);
create index on accounts.tokens (user_id, created_at, id);

create table accounts.links (
    hash bytea primary key,
    purpose text not null check (purpose in ('confirm', 'reset', 'sign_in')),
    email text not null,
    expires_at timestamptz not null
);
create index on accounts.links (email);

create table accounts.recovery_codes (
    user_id uuid not null references accounts.users on delete cascade,
    hash bytea not null,
    primary key (user_id, hash)
);

create table accounts.throttles (
    key bytea primary key,
    tries integer not null,
    expires_at timestamptz not null
);
create index on accounts.throttles (expires_at);

grant select, insert, update, delete on all tables in schema accounts to rodent_app;

-- Raises an error that the gateway turns into this HTTP status and code.
create function refuse(status integer, code text, message text) returns void
language plpgsql as $$
begin
    raise exception using errcode = 'RL' || status, hint = code, message = message;
end $$;

-- A setting that has been set and has lapsed reads as '', not as null.
create function setting(name text) returns text
language sql stable as $$ select nullif(current_setting('rodent.' || name, true), '') $$;

create function me() returns uuid language sql stable as $$ select setting('user')::uuid $$;

-- Says who is asking, until the transaction ends. Returns nothing for a token that is not valid.
create function authenticate(token_hash bytea) returns setof accounts.tokens
language plpgsql as $$
declare
    token accounts.tokens;
begin
    select * into token from accounts.tokens
    where hash = token_hash and (expires_at is null or expires_at > now());
    if found then
        perform set_config('rodent.user', token.user_id::text, true),
            set_config('rodent.only_project', coalesce(token.project_id::text, ''), true),
            set_config('rodent.read_only', case when token.read_only then 'yes' else '' end, true);
        return next token;
    end if;
end $$;
