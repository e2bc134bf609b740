-- The rounds of a check. The base's results are no run of their own: they share a job and a machine
-- with the head's, and may be of the head's benchmark files.

CREATE TABLE benchgate.rounds (
    repo_id int NOT NULL,
    run_key int NOT NULL,
    started_at timestamptz NOT NULL,
    side text NOT NULL CHECK (side IN ('base', 'head')),
    suite text,
    round int NOT NULL,
    sha text COLLATE "C" NOT NULL,
    host text NOT NULL,
    ran_first boolean NOT NULL,
    narrowed boolean NOT NULL,
    seed int NOT NULL,
    padding_bytes int NOT NULL,
    results jsonb NOT NULL CHECK (jsonb_typeof(results) = 'array'),
    PRIMARY KEY (repo_id, run_key, started_at, side),
    FOREIGN KEY (repo_id, run_key) REFERENCES benchgate.runs ON DELETE CASCADE
);
COMMENT ON TABLE benchgate.rounds IS 'One side''s turn in one round of a check, under the head''s run.';
