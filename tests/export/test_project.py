import io
import json
import zipfile
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

import explorer as ex
from explorer.data import limits
from explorer.export.project import Project, read_project, write_project

VERSION_1 = Path(__file__).with_name("version_1.forest")
PROJECT = Project(
    "土壤;y\n沙土;1,5\n".encode("gb18030"),
    {"kind": "upload", "name": "土.csv", "n_rows": 0, "noise": 0.0},
    ex.ReadOptions("gb18030", ";", 1, "Sheet", ",", True, True, True, {"土壤": "category"}),
    {"target": "y", "task": "regression", "inputs": ("土壤",), "groups": False},
    {"forest.trees": 37, "predict.edits": {"土壤": None}},
)


def rewritten(change=None, members=(), method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(io.BytesIO(write_project(PROJECT))) as archive:
        description = json.loads(archive.read("project.json")) | (change or {})
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in (
            {"project.json": json.dumps(description), "table": b"x"} | dict(members)
        ).items():
            archive.writestr(name, content)
    return file.getvalue()


def test_a_project_comes_back_as_it_was_with_every_reading_option():
    assert all(getattr(PROJECT.options, f.name) != f.default for f in fields(ex.ReadOptions))
    assert read_project(write_project(PROJECT)) == PROJECT


def test_version_1_still_opens():
    project = read_project(VERSION_1.read_bytes())
    frame = ex.read_file(project.content, project.options).frame
    assert frame["土壤"].tolist()[:2] == ["沙土", "黏土"]
    assert frame["water"].tolist()[:2] == [0.5, 1.5]
    assert project.roles["target"] == "发芽"
    assert project.settings["forest.trees"] == 37


def test_a_newer_file_says_so():
    with pytest.raises(ex.DataError, match="newer Forest Explorer, in format 99"):
        read_project(rewritten({"version": 99, "roles": "laid out differently"}))


@pytest.mark.parametrize(
    "raw",
    [
        b"",
        b"x,y\n1,2\n",
        write_project(PROJECT)[:-30],
        rewritten({"format": "another program's"}),
        rewritten({"version": "one"}),
        rewritten({"settings": []}),
        rewritten({"roles": PROJECT.roles | {"target": 5}}),
        rewritten({"source": None}),
        rewritten(members={"project.json": "[" * 100_000}),
        rewritten(method=zipfile.ZIP_BZIP2),
    ],
    ids=range(10),
)
def test_a_damaged_file_says_so(raw):
    with pytest.raises(ex.DataError, match="damaged"):
        read_project(raw)


def test_a_changed_byte_is_noticed_or_harmless():
    raw = write_project(PROJECT)
    for place, change in enumerate(np.random.default_rng(0).integers(1, 256, len(raw))):
        spoiled = bytearray(raw)
        spoiled[place] ^= change
        try:
            assert read_project(bytes(spoiled)) == PROJECT
        except ex.DataError:
            continue


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10**6)
    raw = rewritten(members={"table": bytes(2 * 10**6)})
    assert len(raw) < 10**4
    with pytest.raises(ex.DataError, match="unpacks to 2 MB"):
        read_project(raw)
