"""Generated repositories of Claude stores."""

import random
import subprocess
from pathlib import Path

LIST_ITEMS = 40
SOURCE_FILES = 200
NOTES_PER_HUB = 100
FIRST_DATE = 1_700_000_000
VOCABULARY = """
    the a of to and in for with when before after because unless every each only never always retry queue cache worker
    request response schema table index column migration handler service client server token session timeout limit
    batch record event stream buffer release deploy review branch build check test fixture value field order cart user
    reads writes keeps drops sends holds returns starts stops waits fails passes slow fast empty stale fresh shared
"""
WORDS = VOCABULARY.split()


def sentence(rng: random.Random) -> str:
    return " ".join(rng.choices(WORDS, k=rng.randint(8, 18))).capitalize() + "."


def note(rng: random.Random, number: int, notes: int) -> str:
    """As long a list as real notes have, with three links, three wiki-links and three source paths."""
    references = [f"See [the {rng.choice(WORDS)} note](note-{rng.randrange(notes)}.md)." for _ in range(3)]
    references += [f"Related: [[note-{rng.randrange(notes)}]]." for _ in range(3)]
    references += [f"It lives in `src/module_{rng.randrange(SOURCE_FILES)}.py`." for _ in range(3)]
    text = f"---\nname: note-{number}\ndescription: {sentence(rng)}\nmetadata:\n  type: project\n---\n\n"
    text += f"# Note {number}\n\n**Why:** {sentence(rng)}\n\n## Details\n\n"
    text += "".join(f"- {sentence(rng)}\n  {reference}\n" for reference in references)
    for _ in range(LIST_ITEMS - len(references)):
        text += f"- {' '.join(rng.choices(WORDS, k=rng.randint(6, 11))).capitalize()} `{rng.choice(WORDS)}`.\n"
    return text


def pointers(names: list[str]) -> str:
    return "# Index\n\n" + "".join(f"- [{name}]({name}.md)\n" for name in names)


def write_store(folder: Path, rng: random.Random, notes: int) -> None:
    folder.mkdir(parents=True)
    names = [f"note-{number}" for number in range(notes)]
    for number, name in enumerate(names):
        (folder / f"{name}.md").write_text(note(rng, number, notes))
    if notes > NOTES_PER_HUB:
        hubs = {f"hub-{first}": names[first : first + NOTES_PER_HUB] for first in range(0, notes, NOTES_PER_HUB)}
        for hub, listed in hubs.items():
            (folder / f"{hub}.md").write_text(pointers(listed))
        names = list(hubs)
    (folder / "MEMORY.md").write_text(pointers(names).removeprefix("# Index\n\n"))


def git(root: Path, *args: str) -> None:
    identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0")
    subprocess.run(["git", *identity, *args], cwd=root, check=True, capture_output=True)


def generate(root: Path, stores: int, notes: int) -> Path:
    """One commit, in which every reference holds."""
    rng = random.Random(0)
    (root / "src").mkdir(parents=True)
    for number in range(SOURCE_FILES):
        (root / f"src/module_{number}.py").write_text(f"NUMBER = {number}\n")
    for number in range(stores):
        write_store(root / f".claude/agent-memory/agent-{number}", rng, notes)
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-q", "--no-verify", "--no-gpg-sign", "-m", "Generate")
    return root


def generate_history(root: Path, commits: int, notes: int) -> Path:
    """One store whose notes name functions and files. Each commit edits code, and every fifth a note as well.

    Every tenth commit renames a function and every fiftieth moves a file, so that many claims need their history.
    """
    rng = random.Random(0)
    store = ".claude/agent-memory/agent-0"
    places = [f"src/module_{number}.py" for number in range(SOURCE_FILES)]
    functions = [[f"step_{module}_{number}" for number in range(10)] for module in range(SOURCE_FILES)]
    texts = [note(rng, number, notes) for number in range(notes)]

    def source(module: int, commit: int) -> str:
        bodies = (f"def {name}(order):\n    return order.total * {module}\n" for name in functions[module])
        return f"REVISION = {commit}\n\n\n" + "\n\n".join(bodies)

    def extend(number: int) -> str:
        module = rng.randrange(SOURCE_FILES)
        texts[number] += f"- {sentence(rng)} Call `{rng.choice(functions[module])}()` in `{places[module]}`.\n"
        return texts[number]

    files: dict[str, str | None] = {path: source(module, 0) for module, path in enumerate(places)}
    files |= {f"{store}/note-{number}.md": extend(number) for number in range(notes)}
    files[f"{store}/MEMORY.md"] = pointers([f"note-{number}" for number in range(notes)])
    root.mkdir(parents=True)
    git(root, "init", "-q", "-b", "main")
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=root, stdin=subprocess.PIPE, text=True) as importer:
        for commit in range(commits):
            date = FIRST_DATE + 3600 * commit
            importer.stdin.write(f"commit refs/heads/main\ncommitter b <b@example.com> {date} +0000\ndata 4\nEdit\n")
            for path, text in files.items():
                importer.stdin.write(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" if text else f"D {path}\n")
            module, files = rng.randrange(SOURCE_FILES), {}
            if commit % 10 == 0:
                functions[module][rng.randrange(10)] = f"stage_{commit}"
            if commit % 50 == 1:
                files[places[module]] = None
                places[module] = f"src/part_{commit}.py"
            files[places[module]] = source(module, commit)
            if commit % 5 == 0:
                number = rng.randrange(notes)
                files[f"{store}/note-{number}.md"] = extend(number)
    git(root, "reset", "-q", "--hard")
    return root
