-- Under Citus every node has a copy of repos, so what an upload writes must lie elsewhere.

CREATE TABLE benchgate.counters (
    repo_id int PRIMARY KEY REFERENCES benchgate.repos,
    last_sample_set_id bigint NOT NULL DEFAULT 0
);
COMMENT ON TABLE benchgate.counters IS
    'A repository''s last id of a sample set. None is given twice: measurements outlive pruned sets.';

INSERT INTO benchgate.counters SELECT id, last_sample_set_id FROM benchgate.repos;
ALTER TABLE benchgate.repos DROP last_sample_set_id;
