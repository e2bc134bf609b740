-- A new Supabase project serves only the schema "public" over REST, and stops a statement after 3 or
-- 8 seconds. This one function there reaches all the operations, so that nothing need be set in the
-- dashboard, and PostgREST takes its time limit over the role's. It lends no rights: each operation
-- checks the caller as it always does.

DO $outer$
BEGIN
    IF has_schema_privilege(to_regnamespace('public'), 'CREATE') IS NOT TRUE THEN
        RETURN;
    END IF;

    CREATE OR REPLACE FUNCTION public.benchgate_call(operation text, arguments jsonb) RETURNS json
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET statement_timeout = '55s'
    SET lock_timeout = '50s' SET extra_float_digits = 3 AS $$
    DECLARE
        reply json;
    BEGIN
        EXECUTE format('SELECT to_json(benchgate.%I($1))', operation) INTO reply USING arguments;
        RETURN reply;
    END $$;
    COMMENT ON FUNCTION public.benchgate_call IS
        'Calls an operation in the schema benchgate, for an API that does not expose that schema.';
END $outer$;
