-- Spreading the tables over a Citus cluster by repository. It all follows from the catalogue, and
-- every later migration repeats it, so new tables and functions need nothing of their own.

CREATE OR REPLACE FUNCTION benchgate.is_distributed(relation regclass DEFAULT 'benchgate.repos')
RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF to_regclass('pg_catalog.pg_dist_partition') IS NULL THEN
        RETURN false;
    END IF;
    RETURN EXISTS (SELECT FROM pg_catalog.pg_dist_partition
                   WHERE logicalrelid = relation AND (partmethod = 'h' OR repmodel = 't'));
END $$;
COMMENT ON FUNCTION benchgate.is_distributed IS 'Whether Citus has a table, or by default any.';

-- A function's own settings stay on the coordinator, and a worker's may round numbers.
CREATE OR REPLACE FUNCTION benchgate.send_settings_to_workers() RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    name text;
BEGIN
    IF current_setting('citus.propagate_set_commands') = 'local' THEN
        RETURN;
    END IF;
    SET LOCAL citus.propagate_set_commands = local;
    FOREACH name IN ARRAY '{extra_float_digits,enable_seqscan,jit,work_mem}'::text[] LOOP
        EXECUTE format('SET LOCAL %s = %L', name, current_setting(name));
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.send_settings_to_workers IS 'Once, for the rest of the transaction.';

-- Citus would rebuild a table that a foreign key ties to a distributed one, and with it the views.
CREATE OR REPLACE FUNCTION benchgate.distribute_tables() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET extra_float_digits = 3 AS $$
DECLARE
    pending regclass[] := ARRAY(SELECT relation FROM benchgate.repo_tables()
                                WHERE NOT benchgate.is_distributed(relation));
    restoring text[] := '{}';
    relation regclass;
    object record;
    companion text;
    statement text;
BEGIN
    FOR object IN SELECT conrelid::regclass AS relation, conname, pg_get_constraintdef(oid) AS body
                  FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY (pending) LOOP
        EXECUTE format('ALTER TABLE %s DROP CONSTRAINT %I', object.relation, object.conname);
        restoring := restoring || format('ALTER TABLE %s ADD CONSTRAINT %I %s', object.relation,
                                         object.conname, object.body);
    END LOOP;
    FOR object IN SELECT * FROM benchgate.own_policies() p WHERE p.relation = ANY (pending) LOOP
        EXECUTE format('DROP POLICY %I ON %s', object.name, object.relation);
    END LOOP;

    FOREACH relation IN ARRAY pending LOOP
        IF relation = 'benchgate.repos'::regclass THEN
            PERFORM create_reference_table(relation);
        ELSE
            companion := coalesce(min(t.relation::text), 'none') FROM benchgate.repo_tables() t
                         WHERE repo_column = 'repo_id' AND benchgate.is_distributed(t.relation);
            PERFORM create_distributed_table(relation, 'repo_id', colocate_with => companion);
        END IF;
        PERFORM truncate_local_data_after_distributing_table(relation);
    END LOOP;
    FOREACH statement IN ARRAY restoring LOOP
        EXECUTE statement;
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.distribute_tables IS
    'Moves the tables that are not distributed yet to the workers, each repository to one.';

-- Citus finds a statement's shard from the values of its parameters. A generic plan has none, and
-- nor has a function in plain SQL, so that becomes PL/pgSQL with the same rules for names. When one
-- function runs inside another's statement, on the worker, it reads that same repository's shard.
CREATE OR REPLACE FUNCTION benchgate.distribute_functions() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    reads_shards CONSTANT text := format('benchgate\.(perf_|(%s)\M)', string_agg(relname, '|'))
        FROM benchgate.repo_tables() JOIN pg_class ON oid = relation;
    routine record;
BEGIN
    FOR routine IN
        SELECT p.*, lanname, pg_get_functiondef(p.oid) AS definition
        FROM pg_proc p JOIN pg_language l ON l.oid = prolang
        JOIN benchgate.definitions ON name = proname
        WHERE pronamespace = 'benchgate'::regnamespace AND NOT is_retired
    LOOP
        IF routine.lanname = 'sql' AND routine.prosrc ~ reads_shards THEN
            routine.definition := replace(
                regexp_replace(routine.definition, '\n LANGUAGE sql\n', E'\n LANGUAGE plpgsql\n'),
                routine.prosrc,
                format(E'#variable_conflict use_column\nBEGIN %s; END', CASE
                    WHEN routine.proretset THEN 'RETURN QUERY ' || routine.prosrc
                    WHEN routine.prorettype = 'void'::regtype THEN routine.prosrc
                    ELSE 'RETURN (' || routine.prosrc || ')' END));
        END IF;
        IF routine.prosrc ~ reads_shards OR routine.prosecdef THEN
            routine.definition := regexp_replace(routine.definition, '\nAS ', '
                SET plan_cache_mode = force_custom_plan SET extra_float_digits = 3
                SET citus.multi_shard_modify_mode = sequential
                SET citus.allow_nested_distributed_execution = on AS ');
        END IF;
        -- This also sends it to the workers.
        EXECUTE routine.definition;
    END LOOP;
END $$;
COMMENT ON FUNCTION benchgate.distribute_functions IS 'Makes the functions fit to run on shards.';

CREATE OR REPLACE FUNCTION benchgate.distribute() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF to_regclass('pg_dist_partition') IS NULL THEN
        RAISE 'it does not have the extension "citus"' USING ERRCODE = 'BG400',
            HINT = 'run CREATE EXTENSION citus in it on every node, and add the workers';
    ELSIF NOT benchgate.is_distributed() AND NOT EXISTS (
            SELECT FROM pg_dist_node WHERE groupid <> 0 AND isactive AND shouldhaveshards) THEN
        RAISE 'its cluster has no workers' USING ERRCODE = 'BG400',
            HINT = 'add each with SELECT citus_add_node(''HOST'', PORT)';
    END IF;
    PERFORM benchgate.distribute_tables();
    PERFORM benchgate.distribute_functions();
    PERFORM benchgate.refresh_access();
END $$;
COMMENT ON FUNCTION benchgate.distribute IS 'Spreads all that is not spread yet over the workers.';
