"""From `source/` to `release/` and `notebooks/`, and on to the student's working copy."""
