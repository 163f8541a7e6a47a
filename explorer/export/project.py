"""The project file: a ZIP of `project.json` and the table. docs/exports.md gives the format.

Every version that was ever released must stay readable here.
"""

import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass
from types import NoneType
from typing import Any

from explorer import __version__
from explorer.algorithms.messages import DataError
from explorer.data.limits import check_bytes, check_unpacked
from explorer.data.options import ReadOptions

FORMAT = "forest-explorer project"
VERSION = 1
SUFFIX = ".forest"
LONGEST_DESCRIPTION = 20_000_000  # bytes of project.json

# The types that each field may have.
_SOURCE = {"kind": (str,), "name": (str,), "n_rows": (int,), "noise": (int, float)}
_OPTIONS = {
    "encoding": (str, NoneType),
    "separator": (str, NoneType),
    "header_row": (int, NoneType),
    "sheet": (str, NoneType),
    "decimal": (str, NoneType),
    "day_first": (bool, NoneType),
    "na_words": (bool,),
    "keep_all_rows": (bool,),
    "kinds": (dict,),
}
_ROLES = {
    "target": (str, NoneType),
    "task": (str, NoneType),
    "inputs": (list, NoneType),
    "groups": (str, bool, NoneType),
}


@dataclass(frozen=True)
class Project:
    content: bytes  # the table's file, as it was given
    source: dict[str, Any]  # where it came from
    options: ReadOptions
    roles: dict[str, Any]  # the keywords of `Dataset.from_frame`
    settings: dict[str, Any]


def write_project(project: Project) -> bytes:
    description = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": __version__,
        "source": project.source,
        "options": asdict(project.options) | {"kinds": dict(project.options.kinds)},
        "roles": project.roles,
        "settings": project.settings,
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr("project.json", json.dumps(description, indent=1, ensure_ascii=False))
        archive.writestr("table", project.content)
    return file.getvalue()


def read_project(raw: bytes) -> Project:
    """Raises DataError for anything but a whole project file of a known version."""
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            return _read(archive)
    except DataError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        ValueError,
        TypeError,
        RuntimeError,
    ):
        raise DataError("This file is damaged, or it is not a Forest Explorer project.") from None


def _read(archive: zipfile.ZipFile) -> Project:
    check_unpacked(sum(member.file_size for member in archive.infolist()))
    _require(archive.getinfo("project.json").file_size <= LONGEST_DESCRIPTION)
    description = json.loads(_unpack(archive, "project.json"))
    _require(description["format"] == FORMAT)
    if description["version"] > VERSION:
        raise DataError(
            "This project was saved by a newer Forest Explorer, in format {found}, and this one "
            "reads up to format {known}. Update Forest Explorer to open it.",
            found=description["version"],
            known=VERSION,
        )
    source, roles = _checked(description["source"], _SOURCE), _checked(description["roles"], _ROLES)
    options = ReadOptions(**_checked(description["options"], _OPTIONS))
    _require(source["kind"] in ("upload", "sample", "generated") and roles["groups"] is not True)
    _require(type(description["settings"]) is dict)
    if roles["inputs"] is not None:
        roles["inputs"] = tuple(map(str, roles["inputs"]))
    return Project(_unpack(archive, "table"), source, options, roles, description["settings"])


def _unpack(archive: zipfile.ZipFile, name: str) -> bytes:
    """Never more than the stated size, which the other methods of compression cannot promise."""
    member = archive.getinfo(name)
    _require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    check_bytes(member.file_size)
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _checked(fields: Any, types: dict[str, Any]) -> dict[str, Any]:
    _require(all(type(fields[name]) in allowed for name, allowed in types.items()))
    return {name: fields[name] for name in types}


def _require(is_sound: bool) -> None:
    if not is_sound:
        raise zipfile.BadZipFile
