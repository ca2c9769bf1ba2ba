-- A run without a seed follows a track: analysed here ('track'), or elsewhere and then uploaded.
alter table runs
    alter seed drop not null,
    add simulated boolean not null default true,
    add track_file text,
    drop constraint runs_origin_check,
    add constraint runs_origin_check check (origin in ('queued', 'batch', 'uploaded', 'live', 'track')),
    add constraint seed_or_track check (case when seed is null then origin in ('uploaded', 'track')
        else origin <> 'track' and simulated and track_file is null end);
grant insert (simulated, track_file) on runs to rodent_app;

create or replace function note_recording() returns trigger
language plpgsql security definer set search_path = public, pg_temp as $$
begin
    update runs set state = 'done', bytes = octet_length(new.parquet), finished_at = clock_timestamp()
    where id = new.run_id and (origin in ('uploaded', 'live', 'track') or session_user <> 'rodent_app');
    if not found then
        perform refuse(403, 'forbidden', 'Only a worker records a queued run.');
    end if;
    return null;
end $$;
