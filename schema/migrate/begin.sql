-- After waiting for the lock, whose key is arbitrary, each statement must see what the winner did.
-- Objects are made as the schema's owner, whoever runs this.
BEGIN ISOLATION LEVEL READ COMMITTED;
SET LOCAL search_path = pg_catalog, pg_temp;
SET LOCAL check_function_bodies = off;
-- Under Citus: a transaction that changes functions must use one connection to each worker, and a
-- new table is left as it is until it is distributed.
SET LOCAL citus.multi_shard_modify_mode = sequential;
SET LOCAL citus.enable_local_reference_table_foreign_keys = off;
DO $$
DECLARE
    schema_owner name;
BEGIN
    IF current_setting('server_version_num')::int < 140000 THEN
        RAISE 'benchgate needs PostgreSQL 14 or later';
    END IF;
    PERFORM pg_advisory_xact_lock(7090194432187523444);
    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'benchgate') THEN
        CREATE SCHEMA benchgate;
    END IF;
    SELECT tableowner INTO schema_owner FROM pg_tables
    WHERE schemaname = 'benchgate' AND tablename = 'migrations';
    IF NOT FOUND THEN
        CREATE TABLE benchgate.migrations (
            name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());
        COMMENT ON TABLE benchgate.migrations IS 'A migration that has been applied.';
    ELSIF pg_has_role(schema_owner, 'MEMBER') THEN
        PERFORM set_config('role', schema_owner, true);
    ELSE
        RAISE insufficient_privilege USING MESSAGE = 'only the schema''s owner can migrate',
            HINT = format('connect as "%s"', schema_owner);
    END IF;
END $$;
