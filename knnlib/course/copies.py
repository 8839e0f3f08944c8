"""The lessons that came with the package, and the learner's own copy of them."""

from pathlib import Path

FIRST_LESSON = "00_start_here.ipynb"


def originals() -> Path:
    """The folder of notebooks: inside the installed package, or beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"


def copy_missing(folder: Path) -> list[Path]:
    """Copy in each notebook that the folder lacks, and return the new files. None is ever overwritten."""
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file; name a folder for the lessons.")
    source, added = originals(), []
    for original in sorted([*source.glob("*.ipynb"), *source.glob("lectures/*.ipynb")]):
        copy = folder / original.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        try:
            with copy.open("xb") as file:
                file.write(original.read_bytes())
        except FileExistsError:
            continue
        added.append(copy)
    return added
