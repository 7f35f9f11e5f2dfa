"""Running a student's notebook in a contained worker, and judging it from another process.

In the command's process: `judges`.
In a judge: `runs`, which is the place to start reading, and all that it imports.
In a worker: `worker`, `shell`, `recorder`, `substitutes`, `containment`.
Judges and workers are started by `launcher`, from a `nursery`. Nothing here knows of nbgrader.
"""
