"""The `knn-course` command. Each verb imports what it needs, so that none waits for another's libraries."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Collection
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path

from knnlib.course.copies import first_lesson, originals, update
from knnlib.files import write_atomically

DEFAULT_FOLDER = "my-knn-course"
FOLDER_HELP = f"your copy of the lessons (default: ./{DEFAULT_FOLDER}, or this folder if it is one)"


def default_folder() -> Path:
    here = Path.cwd()
    return here if (here / first_lesson()).exists() else here / DEFAULT_FOLDER


def split_folder(arguments: list[str], flags: Collection[str]) -> tuple[Path, list[str]]:
    """Tell the course folder from the options to pass on. `flags` are the options that take no value."""
    for place, argument in enumerate(arguments):
        before = arguments[place - 1] if place else ""
        is_value = before.startswith("-") and "=" not in before and before.lstrip("-") not in flags
        if not argument.startswith("-") and not is_value:
            return Path(argument).expanduser().resolve(), arguments[:place] + arguments[place + 1 :]
    return default_folder(), arguments


def open_course(options: Namespace) -> None:
    from jupyter_server.serverapp import flags
    from jupyterlab.labapp import LabApp

    from knnlib.course.server import launch_options

    folder, theirs = split_folder(options.rest, [*flags, *LabApp.flags])
    print(update(folder), flush=True)
    ours = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{first_lesson()}"]
    LabApp.launch_instance([*ours, *launch_options(), *theirs])


def update_folder(options: Namespace) -> None:
    print(update(options.folder.expanduser().resolve()))


def present_lecture(options: Namespace) -> None:
    decks = {path.name.split("_")[0]: path.name for path in sorted(originals().glob("lectures/*.ipynb"))}
    number, *rest = options.rest or [""]
    if number not in decks:
        raise ValueError(f"`present` needs a lecture's number first; choose one of {', '.join(decks)}.")

    from knnlib.course.slides import Slides, present

    folder, theirs = split_folder(rest, Slides.flags)
    print(update(folder), flush=True)
    present(folder / "lectures" / decks[number], theirs)


def write_worksheet(options: Namespace) -> None:
    from knnlib.course.problems.worksheet import worksheet

    sheets = worksheet(options.seed, options.problems, options.topics)
    pages = {options.out / name: page for name, page in sheets.items()}
    for path, page in pages.items():
        if path.exists() and path.read_bytes() != page.encode():
            raise FileExistsError(f"{path} exists and differs; move it away, or choose another --out.")
    for path, page in pages.items():
        write_atomically(path, page.encode())
        print(f"Wrote {path}")


def assign_homework(options: Namespace) -> None:
    from knnlib.course.homework.papers import assign

    print(assign(options.roster.expanduser(), options.out.expanduser(), options.topics, options.id))


def mark_homework(options: Namespace) -> None:
    from knnlib.course.homework.marking import mark

    print(mark(options.folder.expanduser(), options.submissions.expanduser()))


def show_progress(options: Namespace) -> None:
    from knnlib.course.progress import progress

    print(progress([folder.expanduser() for folder in options.folders]))


def topic_list(text: str) -> list[str]:
    return [topic.strip() for topic in text.split(",")]


def command_line() -> tuple[ArgumentParser, list[str]]:
    """The parser, and its verbs."""
    parser = ArgumentParser(prog="knn-course", epilog="With no verb, it opens the course: knn-course [DIR].")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('knn-course')}")
    verbs = parser.add_subparsers(title="verbs", metavar="VERB", required=True)

    def verb(name: str, action: Callable[[Namespace], None], purpose: str) -> ArgumentParser:
        own = verbs.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        own.set_defaults(action=action)
        return own

    own = verb("open", open_course, "bring your lessons up to date, and open them in JupyterLab")
    own.usage, own.epilog = "knn-course [open] [DIR] [JupyterLab options]", f"DIR: {FOLDER_HELP}"

    own = verb("update", update_folder, "bring your lessons up to date, keeping your work")
    own.add_argument(
        "folder", metavar="DIR", nargs="?", type=Path, default=default_folder(), help=FOLDER_HELP
    )

    own = verb("present", present_lecture, "show a lecture as slides")
    own.usage, own.epilog = "knn-course present N [DIR] [Voila options]", f"DIR: {FOLDER_HELP}"

    own = verb("worksheet", write_worksheet, "write a sheet of problems and its answer key")
    own.add_argument("--seed", type=int, required=True, help="the same seed gives the same problems")
    own.add_argument("--problems", type=int, help="how many (default: 4, or one for each topic if more)")
    own.add_argument("--topics", type=topic_list, default=["vote"], help="such as vote,scaling,regression")
    own.add_argument("--out", type=Path, default=Path(), help="the folder to write to (default: this one)")

    own = verb("assign", assign_homework, "write a different homework paper for each student")
    own.add_argument("roster", metavar="ROSTER", type=Path, help="a list of ids, or a gradebook's export")
    own.add_argument("--out", type=Path, required=True, help="the folder for this homework, such as week2")
    own.add_argument(
        "--topics", type=topic_list, default=[], help="such as scaling,choosing-k (default: all)"
    )
    own.add_argument("--id", metavar="COLUMN", help="the roster's column of ids (default: found by its name)")

    own = verb("mark", mark_homework, "mark the papers, without running them")
    own.add_argument("folder", metavar="DIR", type=Path, help="the folder that `assign` wrote")
    own.add_argument("submissions", metavar="SUBMISSIONS", type=Path, help="a folder or zip of notebooks")

    own = verb("progress", show_progress, "show which exercises are right, wrong or untried")
    several = f"{FOLDER_HELP}; with several, each gets a row"
    own.add_argument("folders", metavar="DIR", nargs="*", type=Path, default=[default_folder()], help=several)

    return parser, list(verbs.choices)


def with_verb(arguments: list[str], verbs: list[str]) -> list[str]:
    """Put `open` first where no verb is given. A mistyped verb must not become the name of a new folder."""
    first, known = arguments[0] if arguments else "", [*verbs, "--help", "--version"]
    if first in known or first == "-h":
        return arguments
    could_be_a_verb = first.isalpha() and not Path(first).exists()
    if could_be_a_verb and (close := get_close_matches(first.lower(), known, n=1, cutoff=0.75)):
        raise ValueError(f"Did you mean `{close[0]}`? For a new folder called {first}, write ./{first}")
    return ["open", *arguments]


def main(arguments: list[str] | None = None) -> None:
    parser, verbs = command_line()
    try:
        options, rest = parser.parse_known_args(
            with_verb(sys.argv[1:] if arguments is None else arguments, verbs)
        )
        if rest and options.action not in (open_course, present_lecture):  # which pass them to their server
            parser.error(f"unrecognised arguments: {' '.join(rest)}")
        options.rest = rest
        options.action(options)
    except (OSError, ValueError) as error:
        sys.exit(f"knn-course: {error}")


if __name__ == "__main__":
    main()
