import gzip
import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from medgist import MedgistError
from medgist.shared.vocabulary import Vocabulary, code_of, ui_of


def descriptor(ui, name, tree, *terms):
    terms = "".join(f"<Term><String>{term}</String></Term>" for term in (name, *terms))
    return f"""<DescriptorRecord><DescriptorUI>{ui}</DescriptorUI>
        <DescriptorName><String>{name}</String></DescriptorName>
        <TreeNumberList><TreeNumber>{tree}</TreeNumber></TreeNumberList>
        <ConceptList><Concept><TermList>{terms}</TermList></Concept></ConceptList></DescriptorRecord>"""


DESCRIPTORS = f"""<?xml version="1.0"?><!DOCTYPE DescriptorRecordSet SYSTEM "absent.dtd"><DescriptorRecordSet>
    {descriptor("D006801", "Humans", "B01.050")}
    {descriptor("D005334", "Fever", "C23.888", "Pyrexia")}
    {descriptor("D000999001", "Lantern Fever", "C23.888.100", "Fever, Glowing")}
    </DescriptorRecordSet>"""
SUPPLEMENTARY = """<SupplementalRecordSet><SupplementalRecord><SupplementalRecordUI>C000999002</SupplementalRecordUI>
    <SupplementalRecordName><String>dimmerol</String></SupplementalRecordName><HeadingMappedToList><HeadingMappedTo>
    <DescriptorReferredTo><DescriptorUI>*D005334</DescriptorUI></DescriptorReferredTo>
    </HeadingMappedTo></HeadingMappedToList></SupplementalRecord></SupplementalRecordSet>"""


@pytest.fixture
def nlm(tmp_path):
    """A local server laid out like NLM's, with the edition of 2031 in the folder of its year."""
    folder = tmp_path / "site" / "2031" / "xmlmesh"
    folder.mkdir(parents=True)
    (folder / "desc2031.gz").write_bytes(gzip.compress(DESCRIPTORS.encode()))
    (folder / "supp2031.xml").write_text(SUPPLEMENTARY)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_bundled_vocabulary_is_all_of_mesh_2024(vocabulary):
    assert (vocabulary.edition, vocabulary.descriptor_count, len(vocabulary)) == ("2024", 30_764, 354_068)
    asthma = vocabulary.concept("D001249")
    assert "C08.127.108" in vocabulary.tree_numbers(asthma)
    assert "Bronchial Diseases" in map(vocabulary.name, vocabulary.parents[asthma])
    assert (vocabulary.under("C08")[asthma], vocabulary.under("C04")[asthma]) == (True, False)
    assert vocabulary.concepts_of(np.array([code_of("D001249"), code_of("D999999")])).tolist() == [asthma, -1]


@pytest.mark.parametrize("ui", ["D001249", "D000086382", "C116926", "C000657245"])
def test_an_identifier_and_its_code(ui):
    assert ui_of(code_of(ui)) == ui


def test_search_puts_the_heading_meant_first(vocabulary):
    assert vocabulary.name(vocabulary.search("heart attack", 5)[0]) == "Myocardial Infarction"
    assert vocabulary.name(vocabulary.search("asth", 5)[0]) == "Asthma"
    assert vocabulary.search(" ", 5) == []


def test_a_downloaded_edition_gives_its_new_headings_and_no_withdrawn_one(medgist_command, nlm, tmp_path):
    done = medgist_command("vocab", "update", "--year", 2031, "--base-url", nlm, "--out", tmp_path / "mesh")
    assert done.returncode == 0, done.stderr
    new = Vocabulary.open(tmp_path / "mesh")
    assert [new.name(each) for each in new.mapped[new.find("dimmerol")]] == ["Fever"]
    assert [new.name(each) for each in new.parents[new.find("glowing fevers")]] == ["Fever"]

    record = {"title": "Glowing fever in asthma", "abstract": "Patients with asthma and glowing fever took dimmerol."}
    environment = {"MEDGIST_VOCABULARY": tmp_path / "mesh"}
    result = json.loads(
        medgist_command("index", "-", "--format", "jsonl", input=json.dumps(record), env=environment).stdout
    )
    assert result["versions"]["mesh"] == "2031"
    assert "D000999001" in {each["ui"] for each in result["headings"]} <= {"D000999001", "D005334", "D006801"}


def test_a_year_that_is_not_there_is_named(medgist_command, nlm, tmp_path):
    done = medgist_command("vocab", "update", "--year", 2032, "--base-url", nlm, "--out", tmp_path / "mesh")
    assert (done.returncode, "desc2032" in done.stderr, (tmp_path / "mesh").exists()) == (1, True, False)


def test_a_cut_off_file_is_refused(medgist_command, tmp_path):
    (tmp_path / "desc2031.xml").write_text(DESCRIPTORS[:-100])
    done = medgist_command("vocab", "update", tmp_path / "desc2031.xml", "--out", tmp_path / "mesh")
    assert (done.returncode, "desc2031.xml cannot be read" in done.stderr) == (1, True)


def test_a_folder_of_other_files_is_never_replaced(medgist_command, tmp_path):
    (tmp_path / "desc2031.xml").write_text(DESCRIPTORS)
    done = medgist_command("vocab", "update", tmp_path / "desc2031.xml", "--out", tmp_path)
    assert (done.returncode, (tmp_path / "desc2031.xml").exists()) == (2, True)


def test_nlms_own_samples_compile(medgist_command, data_folder, tmp_path):
    files = [data_folder / "formats" / name for name in ("mesh-descriptors.xml", "mesh-supplementary.xml")]
    done = medgist_command("vocab", "update", *files, "--year", 2015, "--out", tmp_path / "mesh")
    assert "20 descriptors, 19 supplementary" in done.stdout
    compiled = Vocabulary.open(tmp_path / "mesh")
    assert compiled.name(compiled.find("A23187")) == "Calcimycin"


def test_synonyms_extend_the_vocabulary_in_use(medgist_command, tmp_path):
    table = tmp_path / "ours.csv"
    table.write_text("Term,Heading\r\nwheezy chest,D001249\r\n\r\nSCD,Anemia, Sickle Cell\r\n", encoding="utf-16")
    assert medgist_command("vocab", "update", "--synonyms", table, "--out", tmp_path / "mesh").returncode == 0
    ours = Vocabulary.open(tmp_path / "mesh")
    found = [ours.name(ours.find(text)) for text in ("wheezy chests", "SCD", "Tylenol")]
    assert found == ["Asthma", "Anemia, Sickle Cell", "Acetaminophen"]

    table.write_text("wheezy chest\tAstma\n")
    done = medgist_command("vocab", "update", "--synonyms", table, "--out", tmp_path / "mesh")
    assert (done.returncode, "line 1" in done.stderr) == (2, True)


def test_a_newer_format_and_a_damaged_file_are_refused(vocabulary, tmp_path):
    folder = shutil.copytree(vocabulary.folder, tmp_path / "mesh")
    (folder / "codes.npy").write_bytes(b"")
    with pytest.raises(MedgistError, match=r"codes\.npy is missing or damaged"):
        Vocabulary.open(folder)
    (folder / "manifest.json").write_text(json.dumps(vocabulary.store.manifest | {"format": 2}))
    with pytest.raises(MedgistError, match="upgrade medgist"):
        Vocabulary.open(folder)
