-- What a role can do whatever benchgate grants it. It has the powers of any role that it can become.

CREATE OR REPLACE FUNCTION benchgate.was_given(role oid, privilege text) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM pg_class c, aclexplode(c.relacl) given
                   WHERE c.relnamespace = 'benchgate'::regnamespace AND c.relkind = 'r'
                     AND given.privilege_type = $2 AND given.grantee = $1
                     AND given.grantee <> c.relowner)
$$;
COMMENT ON FUNCTION benchgate.was_given IS 'Whether a role was given a privilege on any table.';

CREATE OR REPLACE FUNCTION benchgate.role_powers(role oid) RETURNS TABLE (power text, level text)
LANGUAGE sql STABLE AS $$
    SELECT DISTINCT power, level
    FROM pg_roles r, LATERAL (VALUES
        (r.rolsuper, 'SUPERUSER', 'owner'),
        (r.rolbypassrls, 'BYPASSRLS', 'owner'),
        -- Until Postgres 16 it can make itself a member of any role but a superuser.
        (r.rolcreaterole AND current_setting('server_version_num')::int < 160000, 'CREATEROLE',
         'owner'),
        (r.rolname IN ('pg_write_all_data', 'pg_execute_server_program', 'pg_write_server_files'),
         r.rolname::text, 'owner'),
        (r.oid = (SELECT relowner FROM pg_class WHERE oid = 'benchgate.repos'::regclass)
         OR r.oid = (SELECT nspowner FROM pg_namespace WHERE nspname = 'benchgate'),
         'ownership of the schema', 'owner'),
        (r.oid = (SELECT datdba FROM pg_database WHERE datname = current_database()),
         'ownership of the database', 'owner'),
        -- Row-level security applies to neither, and a trigger runs with the schema owner's rights.
        (benchgate.was_given(r.oid, 'TRUNCATE'), 'TRUNCATE', 'owner'),
        (benchgate.was_given(r.oid, 'TRIGGER'), 'TRIGGER', 'owner'),
        (r.rolreplication, 'REPLICATION', 'reader'),
        (r.rolname IN ('pg_read_all_data', 'pg_read_server_files'), r.rolname::text, 'reader')
    ) powers (is_held, power, level)
    WHERE is_held AND CASE WHEN (SELECT rolsuper FROM pg_roles WHERE oid = $1)
                           THEN power = 'SUPERUSER' ELSE pg_has_role($1, r.oid, 'MEMBER') END
$$;
COMMENT ON FUNCTION benchgate.role_powers IS
    'A role''s powers, each with the level in every repository that it amounts to.';

CREATE OR REPLACE FUNCTION benchgate.excess_powers(role oid) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT string_agg(p.power, ', ' ORDER BY p.power COLLATE "C") FROM benchgate.role_powers($1) p
    WHERE NOT EXISTS (SELECT FROM benchgate.held_grants() g
                      WHERE g.role_id = $1 AND g.repo = '*' AND g.level IN (p.level, 'owner'))
$$;
COMMENT ON FUNCTION benchgate.excess_powers IS 'Those that go beyond its grants; null if none do.';

CREATE OR REPLACE FUNCTION benchgate.overpowered_roles() RETURNS SETOF text
LANGUAGE sql STABLE AS $$
    SELECT format('role "%s" can do more than it was granted, because it has %s', role, excess)
    FROM (SELECT DISTINCT role_id, role FROM benchgate.held_grants()) granted,
         benchgate.excess_powers(role_id) excess
    WHERE excess IS NOT NULL
      AND (pg_has_role(benchgate.caller(), role_id, 'USAGE')
           OR pg_has_role(benchgate.caller(), current_user, 'USAGE'))
    ORDER BY role
$$;
COMMENT ON FUNCTION benchgate.overpowered_roles IS
    'In words, the caller''s granted roles that have such powers; for the schema''s owner, all.';
