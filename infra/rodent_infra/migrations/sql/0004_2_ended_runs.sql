-- A trigger can end a run early. Once it is recorded, its steps are those that it took.
create function note_steps_taken() returns trigger
language plpgsql set search_path = public, pg_temp as $$
begin
    new.steps := coalesce((new.summary ->> 'steps')::bigint, new.steps);
    return new;
end $$;
create trigger steps_taken before update of summary on runs
    for each row execute function note_steps_taken();

revoke execute on function note_steps_taken from public;
