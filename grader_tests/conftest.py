import courses
import pytest


@pytest.fixture
def course(tmp_path):
    return courses.copy_course(tmp_path / "course")


@pytest.fixture(scope="module")
def shared_course(tmp_path_factory):
    """For a module that grades one class and then asks many questions of it."""
    return courses.copy_course(tmp_path_factory.mktemp("course"))
