"""From `submitted/` to `autograded/` and the gradebook: repair, execute, score, record."""
