"""How nbval treats the three editions, and what every test run shares."""

import os

import pytest

# The suite runs a process per core already.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if not hasattr(item, "cell"):
            continue
        edition = item.path.relative_to(config.rootpath).parts[0]
        # Only the worked edition stores outputs to compare.
        item.options["check"] &= edition == "notebooks"
        # nbval would accept any exception from these cells. pytest_runtest_call accepts one.
        item.awaits_answer = item.options["check_exception"]
        item.options["check_exception"] = False


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    if not getattr(item, "awaits_answer", False):
        return (yield)
    try:
        yield
    except Exception as error:
        if not str(getattr(error, "inner_traceback", "")).lstrip().startswith("○"):
            raise
    else:
        pytest.fail("This cell should say that its exercise is not attempted.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("OLSLAB_SKIP_NOTHING"):
        report.outcome = "failed"
    return report
