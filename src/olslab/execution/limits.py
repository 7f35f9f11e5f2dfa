"""What one submission may use. docs/limits.md states these to instructors."""

CELL_SECONDS = 10
SLOW_CELL_SECONDS = 60
SUBMISSION_SECONDS = 900
MEMORY_MB = 1536
SCRATCH_MB = 100
CELL_OUTPUT_CHARACTERS = 20_000
CELL_FIGURES = 8
# One cell's reply, and so also the largest that its figures may be together.
REPLY_BYTES = 8 * 2**20
NOTEBOOK_OUTPUT_BYTES = 20 * 2**20
