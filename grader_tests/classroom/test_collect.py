import zipfile

import pytest
from courses import LESSON, WRONG_MSE, Notebook, lost, olslab, results

from olslab.classroom import downloads
from olslab.classroom.collect import collect
from olslab.errors import CourseError

SOLVED = Notebook.solved().to_bytes()
WRONG = Notebook.solved(mse=WRONG_MSE).to_bytes()


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def collected(course):
    files = course.root.glob(f"submitted/*/{LESSON}/{LESSON}.ipynb")
    return {file.parent.parent.name: file.read_bytes() for file in files}


@pytest.mark.parametrize("is_unpacked", [False, True])
def test_every_file_of_a_canvas_download_is_accounted_for(course, tmp_path, is_unpacked):
    fates = {
        f"twin_101_9001_{LESSON}.ipynb": (WRONG, "one of 2 notebooks"),
        f"twin_101_9002_{LESSON}-1.ipynb": (SOLVED, "-> 101"),
        f"twin_LATE_102_9003_{LESSON}.ipynb": (WRONG, "-> 102 (late)"),
        "élève_trois_103_9004_mine (1).ipynb": (SOLVED, "-> 103"),
        f"four_104_9005_{LESSON}.ipynb": (
            Notebook.blank("04_gradient_descent").to_bytes(),
            "the wrong lesson",
        ),
        f"five_105_9006_{LESSON}.ipynb": (SOLVED[:99], "is truncated"),
        "six_106_text.html": (b"<p>", "not a notebook"),
        "seven_107_9007_work.zip": (b"PK", "an archive"),
        "__MACOSX/._twin.ipynb": (b"", "hidden"),
        "stray.ipynb": (SOLVED, "whose it is"),
    }
    download = zipped(tmp_path / "d.zip", {name: fate[0] for name, fate in fates.items()})
    if is_unpacked:
        zipfile.ZipFile(download).extractall(download := tmp_path / "unpacked")
    lines = olslab(course, "collect", 3, download).splitlines()
    assert len(lines) == len(fates) + 1
    for name, (_, fate) in fates.items():
        assert any(name in line and fate in line for line in lines), name
    assert collected(course) == {"101": SOLVED, "102": WRONG, "103": SOLVED, "105": SOLVED[:99]}
    assert results(course)["103"].name == "élève_trois"


def test_collecting_again_loses_nothing_and_never_goes_back(course, tmp_path):
    name = f"Student One_5120_assignsubmission_file/{LESSON}.ipynb"
    first = zipped(tmp_path / "1.zip", {name: WRONG, name.replace("5120", "5121"): WRONG})
    second = zipped(tmp_path / "2.zip", {name: SOLVED})
    damaged = zipped(tmp_path / "3.zip", {name: b""})
    for download in (first, second, second, first, damaged):
        collect(course, LESSON, download)
    assert collected(course) == {"5120": SOLVED, "5121": WRONG}
    [earlier] = course.root.glob("submitted/*/.earlier/*/*.ipynb")
    assert earlier.read_bytes() == WRONG


def test_an_older_canvas_upload_does_not_replace_a_newer(course, tmp_path):
    for upload, content in ((9002, SOLVED), (9001, WRONG)):
        collect(course, LESSON, zipped(tmp_path / "d.zip", {f"a_101_{upload}_x.ipynb": content}))
    assert collected(course) == {"101": SOLVED}


def test_a_later_blank_upload_does_not_displace_work_and_lateness_can_be_withdrawn(
    course, tmp_path
):
    for late in ("_LATE", ""):
        files = {f"a{late}_101_9001_x.ipynb": SOLVED}
        files[f"a{late}_101_9002_x-Copy1.ipynb"] = Notebook.blank().to_bytes()
        collect(course, LESSON, zipped(tmp_path / "d.zip", files))
        olslab(course, "grade")
        result = results(course)["101"]
        assert (lost(result), result.is_late) == (set(), bool(late))


def test_a_plain_folder_keeps_timestamps_and_ignores_links(course, tmp_path):
    Notebook.solved().save(tmp_path / "in/s1/work.ipynb").with_name("timestamp.txt").write_text("t")
    (tmp_path / "in/s2.ipynb").symlink_to(course.source(LESSON))
    receipts = collect(course, LESSON, tmp_path / "in")
    assert [receipt.is_taken for receipt in receipts] == [True, True, False]
    assert collected(course) == {"s1": SOLVED}
    assert (course.submitted("s1", LESSON) / "timestamp.txt").read_text() == "t"


def test_a_blank_upload_that_is_collected_on_its_own_does_not_displace_work(course, tmp_path):
    for upload, content in ((9001, SOLVED), (9002, Notebook.blank().to_bytes())):
        download = zipped(tmp_path / "d.zip", {f"a_101_{upload}_x.ipynb": content})
        [receipt] = collect(course, LESSON, download)
    assert (receipt.is_taken, collected(course)) == (False, {"101": SOLVED})


@pytest.mark.parametrize("pattern", ["{}_301_100200{}_x.ipynb", "room_a/{}.ipynb"])
def test_work_under_another_name_does_not_replace_what_is_collected(course, tmp_path, pattern):
    for number, (name, content) in enumerate([("one", SOLVED), ("two", WRONG)]):
        other = pattern.replace("301", "302").replace("_a/", "_b/").format("three", 9)
        files = {pattern.format(name, number): content, other: SOLVED}
        receipts = collect(course, LESSON, zipped(tmp_path / "d.zip", files))
    assert "may be someone else's" in receipts[0].note
    assert list(collected(course).values()) == [SOLVED, SOLVED]


def test_a_corrected_timestamp_is_taken(course, tmp_path):
    for day in (3, 1):
        files = {f"s1/{LESSON}.ipynb": SOLVED, "s1/timestamp.txt": f"2027-03-0{day} 12:00 UTC"}
        collect(course, LESSON, zipped(tmp_path / "d.zip", files))
    assert "03-01" in (course.submitted("s1", LESSON) / "timestamp.txt").read_text()


def test_an_unclear_download_changes_nothing(course, tmp_path):
    files = {f"stat_301_100200{n}_03_x.ipynb": SOLVED for n in range(3)}
    printed = olslab(course, "collect", 3, zipped(tmp_path / "d.zip", files), status=1)
    assert "one folder for each student" in printed
    assert not (course.root / "submitted").exists()


def test_a_damaged_entry_is_named_whatever_its_compression(course, tmp_path):
    with zipfile.ZipFile(download := tmp_path / "d.zip", "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("s1.ipynb", SOLVED)
        archive.writestr("s2.ipynb", SOLVED)
    content = download.read_bytes()
    download.write_bytes(content[:60] + bytes(range(200)) + content[260:])
    assert "s1.ipynb cannot be read" in olslab(course, "collect", 3, download)
    assert collected(course)["s2"] == SOLVED


def test_a_zip_of_an_unknown_version_is_named(course, tmp_path):
    content = bytearray(zipped(tmp_path / "d.zip", {"s1.ipynb": SOLVED}).read_bytes())
    content[content.rindex(b"PK\1\2") + 6] = 200
    (tmp_path / "d.zip").write_bytes(content)
    assert "zip file version" in olslab(course, "collect", 3, tmp_path / "d.zip", status=1)


@pytest.mark.parametrize("name", ["../x.ipynb", "/x.ipynb", "a\\..\\..\\x.ipynb", "C:/x.ipynb"])
def test_an_entry_that_escapes_refuses_the_archive(course, tmp_path, name):
    with pytest.raises(CourseError, match="points outside"):
        collect(course, LESSON, zipped(tmp_path / "d.zip", {"s1.ipynb": SOLVED, name: SOLVED}))
    assert collected(course) == {}


def test_an_archive_past_the_limit_is_refused(course, tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_DOWNLOAD_GB", 0.001)
    with pytest.raises(CourseError, match="The limits are"):
        collect(course, LESSON, zipped(tmp_path / "d.zip", {"s1.ipynb": bytes(2**21)}))


def test_a_file_that_is_no_zip_is_named(course):
    assert "nor a complete zip" in olslab(course, "collect", 3, "Makefile", status=1)
