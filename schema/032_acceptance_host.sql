-- Accepting that one host's job is absent must not excuse the same series on the others.

ALTER TABLE benchgate.acceptances ADD host text;
