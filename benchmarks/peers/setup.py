"""Install sumy and Annif under .peers/ and train Annif. A step that is finished is not repeated.

python -m benchmarks.peers.setup [DATA]
"""

import csv
import gzip
import json
import os
import subprocess
import sys
import venv
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

PEERS = Path(__file__).resolve().parents[2] / ".peers"
REQUIREMENTS = {"sumy": ["sumy==0.13.0", "numpy"], "annif": ["annif[omikuji]==1.4.3"]}
ANNIF_HOME = PEERS / "annif-home"
NLTK_DATA = PEERS / "nltk"
VARIABLES = {
    "ANNIF_PROJECTS": str(ANNIF_HOME / "projects.cfg"),
    "ANNIF_DATADIR": str(ANNIF_HOME / "data"),
    "NLTK_DATA": str(NLTK_DATA),
}
MESH_URI = "http://id.nlm.nih.gov/mesh/"
SKOS = "http://www.w3.org/2004/02/skos/core#"
PUNKT_FILES = ["abbrev_types.txt", "collocations.tab", "ortho_context.tab", "sent_starters.txt"]

# Each backend keeps Annif's defaults (Omikuji's are Parabel with three trees). Omikuji, the
# stronger of the two, weighs more in the ensemble.
PROJECTS = """\
[mllm]
language=en
vocab=mesh
backend=mllm
analyzer=snowball(english)

[omikuji]
language=en
vocab=mesh
backend=omikuji
analyzer=snowball(english)

[ensemble]
language=en
vocab=mesh
backend=ensemble
sources=mllm:1,omikuji:3
"""


def python_of(peer: str) -> Path:
    return PEERS / peer / "bin" / "python"


def prepare_sumy() -> None:
    _once("install-sumy", partial(_install, "sumy"))
    _write_punkt()


def prepare_annif(data: Path) -> None:
    _once("install-annif", partial(_install, "annif"))
    _write_punkt()
    ANNIF_HOME.mkdir(exist_ok=True)
    (ANNIF_HOME / "projects.cfg").write_text(PROJECTS)
    _once("annif-vocabulary", partial(_load_vocabulary, data / "mesh"))
    _once("annif-corpus", partial(_write_corpus, data / "medline"))
    for project in ["omikuji", "mllm"]:
        _once(f"annif-{project}", partial(_annif, "train", project, "citations.tsv"))


def _once(step: str, action: Callable[[], None]) -> None:
    done = PEERS / f"{step}.done"
    if not done.exists():
        print(f"Preparing a peer: {step}", file=sys.stderr)
        action()
        done.touch()


def _install(peer: str) -> None:
    if not python_of(peer).exists():
        venv.create(PEERS / peer, with_pip=True)
    subprocess.run([python_of(peer), "-m", "pip", "install", "-q", *REQUIREMENTS[peer]], check=True)


def _write_punkt() -> None:
    # Both peers want NLTK's sentence model, and Annif downloads it unless it finds one. With empty tables, Punkt
    # splits by its built-in rules alone.
    punkt = NLTK_DATA / "tokenizers/punkt_tab/english"
    punkt.mkdir(parents=True, exist_ok=True)
    for name in PUNKT_FILES:
        (punkt / name).touch()


def _annif(*arguments: str) -> None:
    command = [str(PEERS / "annif/bin/annif"), *arguments]
    subprocess.run(command, cwd=ANNIF_HOME, env=os.environ | VARIABLES, stdout=sys.stderr, check=True)


def _load_vocabulary(mesh: Path) -> None:
    (ANNIF_HOME / "mesh.ttl").write_text("\n".join(_skos(mesh)), encoding="utf-8")
    _annif("load-vocab", "mesh", "mesh.ttl")


def _skos(mesh: Path) -> Iterator[str]:
    """The descriptors with the entry terms and the hierarchy that medgist has, as Turtle."""
    descriptors = _table(mesh / "descriptors-2024.tsv.gz")
    more_terms = {row["ui"]: row["terms"] for row in _table(mesh / "more-terms.tsv.gz")}
    owners = {tree: row["ui"] for row in descriptors for tree in row["tree_numbers"].split("|")}
    yield f"@prefix skos: <{SKOS}> . @prefix mesh: <{MESH_URI}> ."
    for row in descriptors:
        subject = f"mesh:{row['ui']}"
        yield f"{subject} a skos:Concept ; skos:prefLabel {_literal(row['name'])} ."
        for term in filter(None, f"{row['entry_terms']}|{more_terms.get(row['ui'], '')}".split("|")):
            yield f"{subject} skos:altLabel {_literal(term)} ."
        for tree in row["tree_numbers"].split("|"):
            if "." in tree and (parent := owners.get(tree.rpartition(".")[0])):
                yield f"{subject} skos:broader mesh:{parent} ."
                yield f"mesh:{parent} skos:narrower {subject} ."


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) + "@en"


def _table(path: Path) -> list[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def _write_corpus(medline: Path) -> None:
    with (ANNIF_HOME / "citations.tsv").open("w", encoding="utf-8") as corpus:
        for path in sorted(medline.glob("citations-*.jsonl.gz")):
            with gzip.open(path, "rb") as lines:
                for record in map(json.loads, lines):
                    text = " ".join(f"{record['title']} {record['abstract']}".split())
                    subjects = " ".join(f"<{MESH_URI}{h['ui']}>" for h in record["mesh"])
                    corpus.write(f"{text}\t{subjects}\n")


if __name__ == "__main__":
    prepare_sumy()
    prepare_annif(Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data"))
