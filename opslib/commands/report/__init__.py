"""`opslib report`: who solved what, and who made which mistake, from saved notebooks."""

import os
import zipfile
from pathlib import Path

from tqdm import tqdm

from opslib.commands import CommandError
from opslib.commands.report.files import files_in, is_zip, stem_of
from opslib.commands.report.forms import as_csv, as_html, as_text
from opslib.commands.report.hand_ins import NOTEBOOK_ENDING, HandIn, read_hand_in
from opslib.commands.report.owners import find_owners
from opslib.commands.report.summary import Report
from opslib.commands.writing import (
    is_made_by,
    keep_results,
    require_replaceable,
    write_page,
    write_whole,
)


def check_outputs(outputs: list[Path]) -> None:
    """Refuse before anything is read or written."""
    for file in outputs:
        if NOTEBOOK_ENDING.search(file.name) or is_zip(file.name):
            raise CommandError(f"{file} would pass for a hand-in. Name another file.")
        require_replaceable(file, is_made_by("report", file))
    places = [Path(os.path.realpath(file).casefold()) for file in outputs]  # most disks ignore case
    if len(places) == 2 and max(places).is_relative_to(min(places)):
        raise CommandError(f"--csv and --html both name {outputs[0]}. Give each its own file.")


def read_hand_ins(folder: Path, outputs: list[Path]) -> list[HandIn]:
    if not folder.is_dir() and not (folder.is_file() and zipfile.is_zipfile(folder)):
        raise CommandError(f"{folder} is not a folder or a whole zip. Give one with the hand-ins.")
    total = sum(1 for file in files_in(folder, outputs) if file.path)
    if not total:
        raise CommandError(f"{folder} holds no files that can be read.")
    bar = tqdm(files_in(folder, outputs), "Reading", total, unit="file", disable=None)
    return [read_hand_in(file) for file in bar]  # one file is in memory at a time


def run(folder: Path, csv_file: Path | None, html_file: Path | None, student: str | None) -> int:
    outputs = [file for file in (csv_file, html_file) if file]
    check_outputs(outputs)
    files = read_hand_ins(folder, outputs)
    report = Report(files, find_owners(files, stem_of(folder.resolve().name), student))
    if csv_file:
        table = as_csv(report)
        if csv_file.exists() and csv_file.read_bytes() not in (table, b""):
            keep_results(csv_file)  # a CSV cannot show whether someone has corrected it
        write_whole(csv_file, table, is_ours=True)
    if html_file:
        write_page("report", html_file, as_html(report))
    print(as_text(report))
    return 0
