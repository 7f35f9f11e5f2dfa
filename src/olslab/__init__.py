"""A Jupyter course on linear regression with auto-graded exercises."""
