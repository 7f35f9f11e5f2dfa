"""What one submission may use. docs/limits.md states these to instructors."""

# For one top-level statement, or one call of an answer.
STEP_SECONDS = 10
SLOW_STEP_SECONDS = 60
SUBMISSION_SECONDS = 900
MEMORY_MB = 1536
SCRATCH_MB = 100
CELL_OUTPUT_CHARACTERS = 20_000
CELL_FIGURES = 8
# One reply from a worker, and so also the largest that a cell's figures may be together.
REPLY_BYTES = 8 * 2**20
NOTEBOOK_OUTPUT_BYTES = 20 * 2**20
# How many ticks of one check are followed up with its hidden tests.
TICKS_TRIED = 8
