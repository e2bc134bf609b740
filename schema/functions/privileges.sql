-- Privileges follow from the table of grants and from what each object is, so no other file
-- states any. Only the role that owns the schema can run these functions to any effect.
--
--     a table with a repo_id        readers select, owners change, each in their repositories
--     any other table               nobody, whatever privileges Postgres gives them on it
--     a view (with a column repo)   readers, each in their repositories
--     a SECURITY INVOKER function   all three, since it lends no rights
--     a SECURITY DEFINER function   readers if it only reads, writers if it is listed in
--                                   writer_functions, and owners; it checks the repository itself

CREATE OR REPLACE FUNCTION benchgate.has_legacy_table() RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT EXISTS (
        SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE n.nspname = 'public' AND c.relname = 'perf_results' AND NOT EXISTS (
            SELECT FROM pg_rewrite r JOIN pg_depend d ON d.objid = r.oid
            WHERE r.ev_class = c.oid AND d.refobjid = 'benchgate.perf_results'::regclass))
$$;
COMMENT ON FUNCTION benchgate.has_legacy_table IS
    'Whether something other than benchgate''s view is called public.perf_results.';

CREATE OR REPLACE FUNCTION benchgate.own_relations() RETURNS SETOF pg_class
LANGUAGE sql STABLE AS $$
    SELECT * FROM pg_class
    WHERE relkind IN ('r', 'v', 'S') AND pg_has_role(relowner, 'USAGE')
      AND (relnamespace = 'benchgate'::regnamespace
           AND (relkind <> 'v' OR relname IN (SELECT name FROM benchgate.definitions))
           OR (relnamespace = to_regnamespace('public') AND relname = 'perf_results'
               AND NOT benchgate.has_legacy_table()))
$$;
COMMENT ON FUNCTION benchgate.own_relations IS 'The tables, views and sequences to protect.';

-- The three that are named are made by migrations. A user's own function is lent to nobody.
CREATE OR REPLACE FUNCTION benchgate.own_functions()
RETURNS TABLE (signature regprocedure, levels text[]) LANGUAGE sql STABLE AS $$
    SELECT oid::regprocedure, array_remove(ARRAY[
               'owner',
               CASE WHEN NOT prosecdef OR provolatile <> 'v' THEN 'reader' END,
               CASE WHEN NOT prosecdef OR proname IN (TABLE benchgate.writer_functions)
                    THEN 'writer' END], NULL)
    FROM pg_proc
    WHERE pg_has_role(proowner, 'USAGE')
      AND (pronamespace = 'benchgate'::regnamespace
           AND (proname IN (SELECT name FROM benchgate.definitions)
                OR proname IN ('hash', 'kind_hash', 'compare_definitions'))
           OR (pronamespace = to_regnamespace('public') AND proname = 'benchgate_call'))
$$;
COMMENT ON FUNCTION benchgate.own_functions IS 'The functions, and the levels that may call each.';

CREATE OR REPLACE FUNCTION benchgate.is_guarded(relation pg_class) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT relation.oid IN (SELECT t.relation FROM benchgate.repo_tables() t)
        OR coalesce(relation.reloptions, '{}') && '{security_invoker=true,security_barrier=true}'
$$;
COMMENT ON FUNCTION benchgate.is_guarded IS 'Whether it shows a role only its own repositories.';

CREATE OR REPLACE FUNCTION benchgate.repo_tables()
RETURNS TABLE (relation regclass, repo_column name) LANGUAGE sql STABLE AS $$
    SELECT c.oid, a.attname FROM benchgate.own_relations() c
    JOIN pg_attribute a ON a.attrelid = c.oid
     AND a.attname = CASE c.relname WHEN 'repos' THEN 'id' ELSE 'repo_id' END
    WHERE c.relkind = 'r' ORDER BY c.oid
$$;
COMMENT ON FUNCTION benchgate.repo_tables IS 'The tables whose rows each belong to a repository.';

-- Citus allows no subquery in a policy, and its workers do not have the grants. So there each role has
-- policies of its own, which list its repositories.
CREATE OR REPLACE FUNCTION benchgate.wanted_policies()
RETURNS TABLE (relation regclass, name name, definition text) LANGUAGE plpgsql STABLE AS $$
DECLARE
    policy record;
    repo_ids int[];
BEGIN
    IF NOT benchgate.is_distributed() THEN
        RETURN QUERY
        SELECT t.relation, level::name,
               format('FOR %s USING (%I = ANY ('
                      '(SELECT benchgate.visible_repo_ids(current_user, %L))::int[]))',
                      command, repo_column, level)
        FROM benchgate.repo_tables() t,
             (VALUES ('reader', 'SELECT'), ('owner', 'ALL')) p (level, command);
        RETURN;
    END IF;
    FOR policy IN SELECT grantee, role, level, array_agg(benchgate.stored_repo(repo)) AS repos
                  FROM benchgate.held_grants() WHERE level <> 'writer' GROUP BY 1, 2, 3 LOOP
        repo_ids := ARRAY(SELECT id FROM benchgate.repos r WHERE r.name = ANY (policy.repos)
                          ORDER BY id);
        RETURN QUERY
        SELECT t.relation, format('%s_%s', policy.level, policy.grantee)::name,
               format('FOR %s TO %I USING (%s)',
                      CASE policy.level WHEN 'owner' THEN 'ALL' ELSE 'SELECT' END, policy.role,
                      CASE WHEN '*' = ANY (policy.repos) THEN 'true'
                           ELSE format('%I = ANY (%L)', repo_column, repo_ids) END)
        FROM benchgate.repo_tables() t;
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.wanted_policies IS 'The policies of row-level security.';

CREATE OR REPLACE FUNCTION benchgate.own_policies()
RETURNS TABLE (relation regclass, name name, definition text) LANGUAGE sql STABLE AS $$
    SELECT relation, polname, obj_description(oid, 'pg_policy')
    FROM benchgate.repo_tables() JOIN pg_policy ON polrelid = relation
    WHERE polname ~ '^(reader|owner)(_[0-9]+)?$'
$$;
COMMENT ON FUNCTION benchgate.own_policies IS 'Those that the tables have now.';

-- Changing a policy locks its table, so each has its definition as its comment, and stays if that is
-- still wanted.
CREATE OR REPLACE FUNCTION benchgate.protect_tables() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    policy record;
    unprotected regclass;
BEGIN
    -- A policy that lists a repository needs its id, even before its first upload.
    IF benchgate.is_distributed() THEN
        PERFORM benchgate.find_or_add_repo(repo) FROM benchgate.grants WHERE repo <> '*';
    END IF;
    FOR policy IN
        SELECT relation, name, wanted.definition, present.name IS NOT NULL AS is_present
        FROM benchgate.wanted_policies() wanted
        FULL JOIN benchgate.own_policies() present USING (relation, name)
        WHERE wanted.definition IS DISTINCT FROM coalesce(present.definition, '') ORDER BY relation
    LOOP
        IF policy.is_present THEN
            EXECUTE format('DROP POLICY %I ON %s', policy.name, policy.relation);
        END IF;
        CONTINUE WHEN policy.definition IS NULL;
        EXECUTE format('CREATE POLICY %I ON %s %s', policy.name, policy.relation, policy.definition);
        EXECUTE format('COMMENT ON POLICY %I ON %s IS %L', policy.name, policy.relation,
                       policy.definition);
    END LOOP;
    -- Also where there is no policy, or UPDATE on all tables would let a role edit its own grants.
    FOREACH unprotected IN ARRAY ARRAY(SELECT oid FROM benchgate.own_relations()
                                       WHERE relkind = 'r' AND NOT relrowsecurity ORDER BY oid) LOOP
        EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', unprotected);
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.protect_tables IS 'Gives the tables the wanted policies.';

CREATE OR REPLACE FUNCTION benchgate.protect_views() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    relation regclass;
BEGIN
    FOR relation IN
        SELECT oid FROM benchgate.own_relations() c
        WHERE relkind = 'v' AND NOT benchgate.is_guarded(c)
    LOOP
        IF current_setting('server_version_num')::int >= 150000 THEN
            EXECUTE format('ALTER VIEW %s SET (security_invoker = true)', relation);
        ELSE
            -- Until then a view always reads with its owner's rights, so it must filter by itself.
            EXECUTE format($view$CREATE OR REPLACE VIEW %s WITH (security_barrier = true) AS
                SELECT * FROM (%s) unfiltered
                WHERE (SELECT benchgate.visible_repos(current_user, 'reader'))
                      && ARRAY[repo, '*']$view$,
                relation, rtrim(pg_get_viewdef(relation), ';'));
        END IF;
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.protect_views IS 'Puts the views under row-level security.';

CREATE OR REPLACE FUNCTION benchgate.set_privileges(grantee name) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    held text[] := ARRAY(SELECT level FROM benchgate.held_grants() WHERE role = $1);
    change record;
BEGIN
    IF grantee <> 'public' AND NOT EXISTS (
        SELECT FROM pg_roles WHERE rolname = grantee
           AND oid <> (SELECT relowner FROM pg_class WHERE oid = 'benchgate.repos'::regclass)) THEN
        RETURN;
    END IF;

    EXECUTE format('REVOKE ALL ON SCHEMA benchgate FROM %I', grantee);
    IF held <> '{}' THEN
        EXECUTE format('GRANT USAGE ON SCHEMA benchgate TO %I', grantee);
    END IF;
    FOR change IN
        SELECT action, string_agg(object, ', ') AS objects
        FROM (SELECT action, oid::regclass::text FROM benchgate.own_relations() c, LATERAL (VALUES
                  ('REVOKE ALL ON %s FROM %I', true),
                  ('GRANT SELECT ON %s TO %I', held && '{reader,owner}' AND benchgate.is_guarded(c)),
                  ('GRANT INSERT, UPDATE, DELETE ON %s TO %I',
                   held && '{owner}' AND relkind = 'r' AND relname <> 'repos'
                   AND benchgate.is_guarded(c))) a (action, applies)
              WHERE applies
              UNION ALL
              SELECT action, signature::text FROM benchgate.own_functions(), LATERAL (VALUES
                  ('REVOKE ALL ON FUNCTION %s FROM %I', true),
                  ('GRANT EXECUTE ON FUNCTION %s TO %I', held && levels)) a (action, applies)
              WHERE applies) changes (action, object)
        GROUP BY action ORDER BY action ^@ 'GRANT'
    LOOP
        EXECUTE format(change.action, change.objects, grantee);
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.set_privileges IS
    'Gives a role the privileges that its grants call for, and takes away any others.';

CREATE OR REPLACE FUNCTION benchgate.publish_view() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    described record;
BEGIN
    IF benchgate.has_legacy_table()
       OR has_schema_privilege(to_regnamespace('public'), 'CREATE') IS NOT TRUE
       OR NOT pg_has_role((SELECT relowner FROM pg_class
                           WHERE oid = to_regclass('public.perf_results')), 'USAGE') THEN
        RETURN;
    END IF;
    CREATE OR REPLACE VIEW public.perf_results AS SELECT * FROM benchgate.perf_results;
    EXECUTE format('COMMENT ON VIEW public.perf_results IS %L',
                   obj_description('benchgate.perf_results'::regclass, 'pg_class'));
    FOR described IN SELECT attname, col_description(attrelid, attnum) AS comment FROM pg_attribute
                     WHERE attrelid = 'benchgate.perf_results'::regclass LOOP
        EXECUTE format('COMMENT ON COLUMN public.perf_results.%I IS %L', described.attname,
                       described.comment);
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.publish_view IS
    'Makes perf_results reachable without a schema, unless something else has that name.';

-- Supabase grants new objects to its three roles by name, so revoking from PUBLIC is not enough.
CREATE OR REPLACE FUNCTION benchgate.refresh_access() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM benchgate.lock_grants();
    PERFORM benchgate.publish_view();
    PERFORM benchgate.protect_tables();
    PERFORM benchgate.protect_views();
    PERFORM benchgate.set_privileges(role)
    FROM (SELECT role FROM benchgate.held_grants()
          UNION SELECT unnest('{public,anon,authenticated,service_role}'::name[])) known;
    NOTIFY pgrst, 'reload schema';
END $$;
COMMENT ON FUNCTION benchgate.refresh_access IS
    'Brings the public view and all privileges up to date. Every migration ends with it.';
