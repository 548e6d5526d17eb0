"""`opslib site`: a static web site on which each lesson can be read, or run in the browser.

index.html   the front page
read/        the handouts
run/         JupyterLite, with the notebooks
"""

import json
import shutil
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from opslib.commands import CommandError, counted, say
from opslib.commands.export import find_course, handout_pages, read_handouts
from opslib.commands.export.handout import Handout
from opslib.commands.page import fill, page
from opslib.commands.site.companions import Selection
from opslib.commands.site.lite import address_of, build_lite
from opslib.commands.site.pyodide import check_distribution
from opslib.commands.site.read_only import can_run, for_the_browser
from opslib.commands.site.uses import files_named
from opslib.commands.writing import is_made_by, marked, write_edition

FRONT_PAGE = "index.html"
NO_JEKYLL = ".nojekyll"  # without it, GitHub Pages hides each file whose name begins with _
MOST_LISTED = 200


def require_extra() -> None:
    if not (find_spec("jupyterlite_core") and find_spec("jupyterlite_pyodide_kernel")):
        raise CommandError(
            "JupyterLite is not installed. In a clone, run `python3 run.py site`. Otherwise "
            'install opslib again with [site] after its path, as in: pip install "./FILE.whl[site]"'
        )


def require_apart(folder: Path, source: Path | None, pyodide: Path | None) -> None:
    for path in filter(None, (source, pyodide)):
        if path.resolve().is_relative_to(folder):
            raise CommandError(f"all of {path} would be published. The site needs another folder.")
    if pyodide and folder.is_relative_to(pyodide.resolve()):
        raise CommandError(f"{pyodide} goes into the site, so the site cannot lie inside it.")


def earlier_site(folder: Path, new: list[Path]) -> set[Path]:
    """The files that an earlier build made, by its pages' marks and JupyterLite's own lists."""
    if not is_made_by("site", folder / FRONT_PAGE):
        return set()
    pages = [folder / FRONT_PAGE, *folder.glob("read/*.html")]
    made = {path for path in pages if is_made_by("site", path)}
    files = folder / "run/files"
    for listing in folder.glob("run/api/contents/**/all.json"):
        entries = json.loads(listing.read_bytes())["content"]
        made |= {listing, *(files / entry["path"] for entry in entries)}
    for path in new:
        if path.is_relative_to(folder / "run") and not path.is_relative_to(files):
            made.add(path)  # JupyterLite itself
    return made & {path for path in folder.rglob("*") if path.is_file()}


def entry_of(handout: Handout, files: set[Path]) -> dict[str, str]:
    """A lesson on the front page. One that cannot run in a browser has no address to `run`."""
    entry = {"title": handout.title, "read": f"read/{quote(handout.file)}", "run": ""}
    if handout.path in files and can_run(handout.notebook):
        entry["run"] = f"run/{address_of(handout.path.name)}"
    return entry


def write_files(target: Path, handouts: list[Handout], selection: Selection) -> None:
    target.mkdir()
    for file in selection.files:
        copy = target / file.relative_to(selection.source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)  # not its mode: a student must be able to save a read-only one
    for handout in handouts:
        if handout.path in selection.files:
            notebook = for_the_browser(handout.notebook)
            # With no language, each student would be asked to choose a kernel.
            notebook.metadata.setdefault("language_info", {"name": "python"})
            # A saved text is a list of lines. Jupyter's server joins them; JupyterLite does not.
            (target / handout.path.name).write_text(json.dumps(notebook))


def build(
    folder: Path, title: str, handouts: list[Handout], selection: Selection, pyodide: Path | None
) -> bool:
    """JupyterLite works in a folder apart, so that its failure leaves the earlier site whole."""
    entries = [entry_of(handout, selection.files) for handout in handouts]
    front = page(title, fill("site.html", title=title, entries=entries))
    files: dict[Path, bytes | Path] = {folder / FRONT_PAGE: marked("site", FRONT_PAGE, front)}
    if not (folder / NO_JEKYLL).exists():
        files[folder / NO_JEKYLL] = b""
    for name, content in handout_pages(handouts, contents=f"../{FRONT_PAGE}").items():
        files[folder / "read" / name] = marked("site", name, content)

    with TemporaryDirectory() as name:
        scratch = Path(name)
        write_files(scratch / "files", handouts, selection)
        build_lite(scratch / "run", title, scratch / "files", pyodide, scratch)
        for path in (scratch / "run").rglob("*"):
            if path.is_file():
                files[folder / path.relative_to(scratch)] = path
        return write_edition(files, earlier_site(folder, list(files)))


def run(folder: Path, source: Path | None, pyodide: Path | None, include: list[str]) -> int:
    require_extra()
    folder = folder.resolve()
    require_apart(folder, source, pyodide)
    if pyodide is not None:
        check_distribution(pyodide)
    if source is not None and not source.is_dir():
        raise CommandError(f"--from {source} is not a folder. Name the one with the notebooks.")

    notebooks, title, origin = find_course(source and source.resolve())
    not_inside = {path.resolve() for path in (folder, pyodide) if path}
    selection = Selection(notebooks[0].parent.resolve(), include, not_inside)
    lessons = [path for path in notebooks if selection.may_publish(path)]
    handouts = read_handouts(lessons, solutions=False)
    for handout in handouts:
        selection.add(handout.path)
        selection.offer(files_named(handout.named, [selection.source]))
    selection.offer(selection.included)
    say("Building the site with JupyterLite.")
    if not build(folder, title, handouts, selection, pyodide):
        return 1

    for handout in handouts:
        say(f"Lesson: {handout.path.name}")
    for path in sorted(selection.files.difference(lessons)):
        say(f"Also published: {path.relative_to(selection.source)}")
    if source and (unused := selection.unused()):
        say(f"No lesson uses {counted(len(unused), 'file')}. To add some, use --include PATTERN.")
        for path in unused[:MOST_LISTED]:
            say(f"  left out: {path.relative_to(selection.source)}")
    say(f"Wrote a site with {counted(len(handouts), 'lesson')} of {origin}.")
    say(f"Put {folder} on a web host. To try it, run `python3 -m http.server` there.")
    return 0 if selection.is_whole and len(handouts) == len(lessons) else 1
