"""List the files in a folder that hold articles, each article once."""

import logging
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from chemid_spacy.formats.kinds import EXTENSIONS
from chemid_spacy.formats.packages import ARTICLE_FOLDER
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.streams import extension

# The files that a folder of shards keeps about itself, which hold no articles.
BOOKKEEPING = "_chemid."
# The forms of one article in PMC's download, the best first. Its JSON holds only metadata.
_FORMS = (".nxml", ".xml", ".txt", ".pdf", ".json")
_VERSIONED = re.compile(r"PMC\d+\.\d+")

logger = logging.getLogger("chemid")


def files_in(
    folder: Path, on_error: Callable[[InputError], None], links: bool = True
) -> list[Path]:
    files = list(walk(folder, on_error, links))
    for lost in sorted(f for f in files if extension(f) not in EXTENSIONS and not f.exists()):
        # It may be a whole folder on a disk that is not mounted.
        on_error(InputError(f"{lost}: a link to nothing"))
        files.remove(lost)
    known = {file for file in files if extension(file) in EXTENSIONS}
    if others := sorted(set(files) - known):
        logger.warning(
            "%s: left out %d with no known extension, such as %s", folder, len(others), others[0]
        )
    # Office's lock files, and the frames and scripts that a browser saves beside a page.
    pages = {Path(f"{p.with_suffix('')}_files") for p in known if p.suffix in (".html", ".htm")}
    known = {p for p in known if not p.name.startswith("~$") and p.parent not in pages}
    if extras := sorted(_beside_articles(known)):
        logger.warning(
            "%s: left out %d other forms or supplements of PMC's articles, such as %s",
            folder,
            len(extras),
            extras[0],
        )
    if not known:
        on_error(InputError(f"{folder}: no file of a known format in this folder"))
    return sorted(known.difference(extras))


def walk(
    folder: Path, on_error: Callable[[InputError], None], links: bool = True
) -> Iterator[Path]:
    """The files in a folder, and with `links` in those that it links to."""
    for parent, names in folders_in(folder, on_error, links):
        yield from (Path(parent, name) for name in names if not name.startswith((".", BOOKKEEPING)))


def would_list(folder: Path, path: Path) -> bool:
    """Whether a search of `folder` would come upon `path`, once that exists."""
    parents = {os.path.realpath(path.parent), os.path.dirname(os.path.realpath(path))}
    return any(os.path.realpath(each) in parents for each, _ in folders_in(folder, lambda _: None))


def folders_in(
    top: Path, on_error: Callable[[InputError], None], links: bool = True
) -> Iterator[tuple[str, list[str]]]:
    """Each once, with its files. Links come last, so that a folder goes by its own name."""

    def report(error: OSError) -> None:
        on_error(InputError(f"{error.filename}: {error.strerror}"))

    roots, seen = [os.fspath(top)], set[str]()
    for root in roots:
        real_root = os.path.realpath(root)
        if root != roots[0] and Path(real_root) in Path(top).resolve().parents:
            logger.warning("%s: left out, since it links to a folder above %s", root, top)
            continue
        for parent, folders, names in os.walk(root, onerror=report):
            if (real := os.path.normpath(Path(real_root, os.path.relpath(parent, root)))) in seen:
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
            roots += filter(os.path.islink, (os.path.join(parent, n) for n in folders if links))
            yield parent, names


def _beside_articles(files: set[Path]) -> Iterator[Path]:
    """All but the best form of each of PMC's articles."""
    groups: dict[tuple[Path, str], list[Path]] = {}
    for file in files:
        if _VERSIONED.fullmatch(stem := _stem(file)):
            groups.setdefault((file.parent, stem), []).append(file)
        elif ARTICLE_FOLDER.fullmatch(name := os.path.basename(os.path.abspath(file.parent))):
            groups.setdefault((file.parent, name), []).append(file)
    for (_, name), group in groups.items():
        forms = [f for f in group if _stem(f) in (name, "fulltext") or extension(f) == ".nxml"]
        if best := next((s for s in _FORMS if s in map(extension, forms)), None):
            yield from (file for file in group if file not in forms or extension(file) != best)


def _stem(file: Path) -> str:
    return Path(file.name.removesuffix(".gz")).stem
