"""`medgist vocab`: another edition of MeSH, and synonyms of one's own."""

import re
import tempfile
from datetime import date
from itertools import chain
from pathlib import Path

import click

from medgist.cli.common import progress

NLM_MESH = "https://nlmpubs.nlm.nih.gov/projects/mesh"
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group()
def vocab() -> None:
    """Compile another year's MeSH, or add synonyms."""


@vocab.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=_FILE)
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The folder to write.")
@click.option("--year", type=click.IntRange(1960, 2200), help="The edition. By default, that in the files' names.")
@click.option("--synonyms", type=_FILE, help="A table of terms of your own, each with its heading.")
@click.option("--base-url", default=NLM_MESH, show_default=True, help="Where to download from.")
def update(files: tuple[Path, ...], out: Path, year: int | None, synonyms: Path | None, base_url: str) -> None:
    """Compile MeSH into a folder for MEDGIST_VOCABULARY to name.

    The FILEs are NLM's descYYYY.xml and suppYYYY.xml, plain or gzipped. Without them, both are downloaded: for
    --year, or else the current year. With --synonyms alone, the vocabulary in use is copied, with the synonyms added.
    """
    from medgist.shared.settings import ModelSettings
    from medgist.shared.store import BUNDLED, check_target
    from medgist.shared.vocabulary import FORMAT, Vocabulary
    from medgist.training.vocabulary.compile import add_synonyms
    from medgist.training.vocabulary.download import download_mesh
    from medgist.training.vocabulary.synonyms import read_synonyms, resolve_synonyms

    check_target(out, FORMAT)
    rows = read_synonyms(synonyms) if synonyms else []
    base = out
    if files:
        _compile(files, out, year or _year_in(files))
    elif year or not synonyms:
        year = year or date.today().year
        with tempfile.TemporaryDirectory() as scratch:
            with progress(f"Downloading MeSH {year} (bytes)") as advance:
                downloaded = download_mesh(base_url, year, Path(scratch), advance)
            _compile(downloaded, out, year)
    else:
        base = ModelSettings.load().vocabulary or BUNDLED / "vocabulary"
    if synonyms:
        vocabulary = Vocabulary.open(base)
        add_synonyms(vocabulary, resolve_synonyms(rows, vocabulary, synonyms), out, synonyms.name)
    written = Vocabulary.open(out)
    supplementary = len(written) - written.descriptor_count
    click.echo(
        f"MeSH {written.edition}: {written.descriptor_count:,} descriptors, {supplementary:,} supplementary concepts"
        f" and {len(rows):,} new synonyms. To use it:\n  export MEDGIST_VOCABULARY={out.resolve()}"
    )


def _compile(files: tuple[Path, ...], out: Path, year: int) -> None:
    from medgist.training.vocabulary.compile import compile_vocabulary
    from medgist.training.vocabulary.records import read_records

    names = [path.name for path in files]
    provenance = {"data": names, "command": f"medgist vocab update {' '.join(names)} --year {year} --out {out.name}"}
    with progress("Terms") as advance:
        compile_vocabulary(chain.from_iterable(map(read_records, files)), out, str(year), provenance, advance)


def _year_in(files: tuple[Path, ...]) -> int:
    years = {year for path in files for year in re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", path.name)}
    if len(years) != 1:
        raise click.UsageError("the files' names do not tell one year; give --year")
    return int(years.pop())
