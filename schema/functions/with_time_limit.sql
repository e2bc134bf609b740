-- Where the API exposes the schema benchgate, an operation is called without public.benchgate_call,
-- and must ask for its time itself. PostgREST takes a function's limit over the role's; on a direct
-- connection the setting has no effect. This file sorts last, after every operation.

DO $$
DECLARE
    operation regprocedure;
BEGIN
    FOR operation IN
        SELECT oid FROM pg_proc
        WHERE pronamespace = 'benchgate'::regnamespace AND pg_has_role(proowner, 'USAGE')
          AND prosecdef AND oidvectortypes(proargtypes) = 'jsonb'
    LOOP
        EXECUTE format('ALTER FUNCTION %s SET statement_timeout = %L', operation, '55s');
    END LOOP;
END $$;
