-- A grant belongs to a role, not to its name. A stored name would pass to a namesake, and a stored
-- OID to a stranger after a restore. So each granted role is named by a policy, which Postgres itself
-- carries through a rename and a dump, and removes with DROP OWNED.

CREATE TABLE benchgate.grantees ();
COMMENT ON TABLE benchgate.grantees IS
    'Has no rows. Each of its policies names one role, and is called by that role''s number in grants.';

-- Every role that was really granted has the use of the schema, unless privileges are yet to be set.
DELETE FROM benchgate.grants WHERE role NOT IN (
    SELECT rolname FROM pg_roles r, pg_namespace n
    WHERE nspname = 'benchgate'
      AND (nspacl IS NULL OR r.oid IN (SELECT grantee FROM aclexplode(nspacl))));

ALTER TABLE benchgate.grants ADD grantee int;
DO $$
DECLARE
    granted record;
BEGIN
    FOR granted IN SELECT DISTINCT role, dense_rank() OVER (ORDER BY role) AS number
                   FROM benchgate.grants LOOP
        EXECUTE format('CREATE POLICY %I ON benchgate.grantees TO %I', granted.number, granted.role);
        UPDATE benchgate.grants SET grantee = granted.number WHERE role = granted.role;
    END LOOP;
END $$;
ALTER TABLE benchgate.grants DROP role, ADD PRIMARY KEY (grantee, level, repo);
