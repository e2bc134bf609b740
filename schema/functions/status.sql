-- The first call on every connection. Programs of any age must be able to read its reply.

CREATE OR REPLACE FUNCTION benchgate.status(jsonb) RETURNS json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN json_build_object(
        'migrations', ARRAY(SELECT name FROM benchgate.migrations ORDER BY name),
        'functions', benchgate.compare_definitions($1 ->> 'checksum', $1 ->> 'version'),
        'retired', ARRAY(SELECT kind || ' ' || signature FROM benchgate.retired_objects()),
        'server_version', current_setting('server_version'),
        'role', benchgate.caller(),
        'read_only', pg_is_in_recovery()
                     OR current_setting('default_transaction_read_only')::boolean,
        'reads', benchgate.granted_repos('reader'),
        'writes', benchgate.granted_repos('writer'),
        'owns', benchgate.granted_repos('owner'),
        'powers', CASE WHEN $1 ? 'powers' THEN ARRAY(
            SELECT power FROM pg_roles, benchgate.role_powers(oid)
            WHERE rolname = benchgate.caller() ORDER BY power COLLATE "C") END,
        'overpowered', CASE WHEN $1 ? 'powers' THEN ARRAY(SELECT benchgate.overpowered_roles()) END,
        'public_view', CASE WHEN benchgate.has_legacy_table() THEN 'taken'
                            WHEN to_regclass('public.perf_results') IS NULL THEN 'missing'
                            ELSE 'present' END);
END $$;
COMMENT ON FUNCTION benchgate.status IS
    'The applied migrations, the server''s version, and what the caller may do: {checksum, version} '
    'of the program''s functions, and {powers} to learn those too.';

INSERT INTO benchgate.writer_functions VALUES ('status');
