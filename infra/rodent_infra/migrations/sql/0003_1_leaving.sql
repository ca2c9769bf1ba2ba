-- Any member may leave, but for the last lead, whom `keep_a_lead` holds back.
create function leave_project(project uuid) returns void
language plpgsql security definer set search_path = public, pg_temp as $$
begin
    perform require_role(project, 'observer');
    perform require_whole_account();
    delete from members
    where project_id = project and email = (select email from accounts.users where id = me());
end $$;

revoke execute on function leave_project from public;
grant execute on function leave_project to rodent_app;
