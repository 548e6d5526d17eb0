import json
from datetime import UTC, datetime

import pytest

from opslib.course.saved_checks import BadRecord, read_record

OLD = {"format": 1, "exercise": "largest", "status": "failed", "mistakes": ["start=zero"]}
NEW = OLD | {"format": 2, "mistakes": [{"label": "mine", "sentence": "You <b>slip</b>."}]}


def test_format_2_carries_its_sentence():
    saved = read_record(NEW, {"time": "2030-01-01T10:00:00"})
    assert saved.mistakes == (("mine", "You <b>slip</b>."),)
    assert saved.time == datetime(2030, 1, 1, 10, tzinfo=UTC)
    assert read_record(NEW).time is None


@pytest.mark.parametrize(
    ("exercise", "label", "beginning"),
    [
        ("largest", "start=zero", "You start the maximum at 0"),
        ("roi_pool", "corners=slices_xy_unclipped", "You "),
        ("argmax", "flood", "You print too much"),
    ],
)
def test_a_label_of_format_1_gets_the_sentence_that_went_with_it(exercise, label, beginning):
    (mistake,) = read_record(OLD | {"exercise": exercise, "mistakes": [label]}).mistakes
    assert mistake.label == label and mistake.sentence.startswith(beginning)


def test_format_3_names_its_kernel_and_its_code():
    made = {"time": "2030-01-01T10:00:00", "kernel": "k", "code": ["ab", "cd"]}
    saved = read_record(NEW | {"format": 3}, made)
    assert (saved.kernel, saved.code) == ("k", {"ab", "cd"})
    with pytest.raises(BadRecord, match="damaged"):
        read_record(NEW | {"format": 3}, made | {"code": [[]]})


def test_an_unknown_label_is_kept():
    assert read_record(OLD | {"mistakes": ["new=one"]}).mistakes == (("new=one", ""),)


def test_a_record_stored_as_lines_of_text():
    assert read_record(json.dumps(NEW, indent=1).splitlines(keepends=True)) == read_record(NEW)


@pytest.mark.parametrize(
    "record",
    [
        None,
        "{",
        [1],
        OLD | {"format": "1"},
        OLD | {"format": [1]},
        OLD | {"status": "great"},
        OLD | {"exercise": ""},
        OLD | {"mistakes": "start=zero"},
        OLD | {"mistakes": ["x"] * 21},
        OLD | {"mistakes": NEW["mistakes"]},
        NEW | {"mistakes": OLD["mistakes"]},
        NEW | {"mistakes": [{"label": "mine", "sentence": "x" * 2001}]},
    ],
)
def test_a_damaged_record(record):
    with pytest.raises(BadRecord, match="damaged"):
        read_record(record)


def test_a_damaged_time_and_a_newer_format():
    with pytest.raises(BadRecord, match="damaged"):
        read_record(NEW, {"time": "noon"})
    with pytest.raises(BadRecord, match="newer format 4: upgrade"):
        read_record(NEW | {"format": 4})
