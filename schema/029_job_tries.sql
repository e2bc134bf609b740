-- Before 19.3, GitLab tells a retried job from its first try only by the job's new id.

CREATE TABLE benchgate.job_tries (
    repo text NOT NULL,
    run_id text NOT NULL,
    variant text NOT NULL,
    job_name text NOT NULL,
    job_id bigint NOT NULL,
    asked_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repo, run_id, variant, job_name, job_id)
);
CREATE INDEX ON benchgate.job_tries (asked_at);
COMMENT ON TABLE benchgate.job_tries IS
    'The tries of a CI job that have uploaded, for numbering its attempts. Nobody can read it.';
