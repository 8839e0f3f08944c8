"""The `knn-course` command."""

import argparse
import sys
from collections.abc import Collection
from pathlib import Path

from knnlib.course.copies import FIRST_LESSON, copy_missing, originals

DEFAULT_FOLDER = "my-knn-course"

USAGE = f"""\
knn-course [DIR] [JupyterLab options]        open the course
knn-course present N [DIR] [Voila options]   show lecture N as slides
knn-course worksheet --seed N [--out DIR]    write a sheet of problems and its answer key

The lessons are copied to DIR (default: ./{DEFAULT_FOLDER}). Missing ones are added and none is
overwritten, so rename a lesson to get a fresh copy of it.
"""


def split_folder(arguments: list[str], flags: Collection[str]) -> tuple[Path, list[str]]:
    """Tell the course folder from the options to pass on. `flags` are the options that take no value."""
    for place, argument in enumerate(arguments):
        before = arguments[place - 1] if place else ""
        is_value = before.startswith("-") and "=" not in before and before.lstrip("-") not in flags
        if not argument.startswith("-") and not is_value:
            return Path(argument).expanduser().resolve(), arguments[:place] + arguments[place + 1 :]
    here = Path.cwd()
    return here if (here / FIRST_LESSON).exists() else here / DEFAULT_FOLDER, arguments


def prepare(arguments: list[str], flags: Collection[str]) -> tuple[Path, list[str]]:
    """Fill the course folder that the arguments name; return it, and the options left over."""
    folder, options = split_folder(arguments, flags)
    added = copy_missing(folder)
    print(f"Your lessons are in {folder} ({len(added)} added).", flush=True)
    return folder, options


def open_course(arguments: list[str]) -> None:
    from jupyter_server.serverapp import flags
    from jupyterlab.labapp import LabApp

    folder, options = prepare(arguments, [*flags, *LabApp.flags])
    ours = [
        f"--ServerApp.root_dir={folder}",
        "--ServerApp.kernel_websocket_connection_class=knnlib.course.connection.PromptConnection",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
    ]
    LabApp.launch_instance([*ours, *options])


def present_lecture(arguments: list[str]) -> None:
    decks = {path.name.split("_")[0]: path.name for path in sorted(originals().glob("lectures/*.ipynb"))}
    number, *rest = arguments or [""]
    if number not in decks:
        raise ValueError(f"`present` needs a lecture's number first; choose one of {', '.join(decks)}.")

    from knnlib.course.slides import Slides, present

    folder, options = prepare(rest, Slides.flags)
    present(folder / "lectures" / decks[number], options)


def write_worksheet(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="knn-course worksheet", description="Write by-hand problems to print."
    )
    parser.add_argument("--seed", type=int, required=True, help="the same seed gives the same problems")
    parser.add_argument("--problems", type=int, default=4, help="how many (default: 4)")
    parser.add_argument("--out", type=Path, default=Path(), help="the folder to write to (default: this one)")
    options = parser.parse_args(arguments)

    from knnlib.course.problems.worksheet import worksheet

    pages = {options.out / name: page for name, page in worksheet(options.seed, options.problems).items()}
    for path, page in pages.items():
        if path.exists() and path.read_bytes() != page.encode():
            raise FileExistsError(f"{path} exists and differs; move it away, or choose another --out.")
    options.out.mkdir(parents=True, exist_ok=True)
    for path, page in pages.items():
        path.write_bytes(page.encode())
        print(f"Wrote {path}")


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        match arguments:
            case ["worksheet", *rest]:
                write_worksheet(rest)
            case _ if {"-h", "--help"} & set(arguments):
                print(USAGE, end="")
            case ["present", *rest]:
                present_lecture(rest)
            case _:
                open_course(arguments)
    except (OSError, ValueError) as error:
        sys.exit(f"knn-course: {error}")


if __name__ == "__main__":
    main()
