"""Running a student's notebook in a contained process. Knows nothing of nbgrader.

In the grader's process: `run`, `plan`, `launcher`, `watchdog`.
In the contained process: `worker`, `session`, `shell`, `tampering`, `containment`.
"""
