-- Filled like the other rules. An action on a source goes by the source's type instead.
create table rules.action_scopes (type text primary key, scope text not null);

-- The scopes of all that is acted on by the triggers that one document has, and another has not.
create function scopes_of_own_triggers(document jsonb, other jsonb) returns setof text
language sql stable as $$
    select coalesce(a.scope, t.scope, 'lead')
    from (
        select jsonb_array_elements(coalesce(document -> 'triggers', '[]'))
        except select jsonb_array_elements(coalesce(other -> 'triggers', '[]'))
    ) own (definition)
    cross join jsonb_array_elements(definition -> 'actions') action
    left join rules.action_scopes a on a.type = action ->> 'type'
    left join jsonb_array_elements(document -> 'stimuli') source on source -> 'id' = action -> 'source'
    left join rules.type_scopes t on t.type = source ->> 'type'
$$;

alter function scopes_between rename to scopes_of_keys_and_sources;

create function scopes_between(old_document jsonb, new_document jsonb) returns setof text
language sql stable as $$
    select scopes_of_keys_and_sources(old_document, new_document)
    union select scopes_of_own_triggers(old_document, new_document)
    union select scopes_of_own_triggers(new_document, old_document)
$$;

revoke execute on function scopes_between, scopes_of_own_triggers from public;
