"""JATS, PubMed XML and BioC."""

import http.server
import io
import json
import threading

import pytest

from medgist.shared.article import KnownHeading
from medgist.shared.settings import Limits
from medgist.tasks.extract import DELETIONS, unpack
from support.documents import article, jats, outcomes, outline, pubmed, pubmed_record, refusal, texts

CITE = '<xref ref-type="bibr">{}</xref>'.format


def test_sections_classes_and_sentence_ids():
    found = article(
        jats(
            front="<abstract abstract-type='summary'><title>Author summary</title><p>In short.</p></abstract>"
            "<abstract abstract-type='toc'><p>A blurb.</p></abstract>"
            "<abstract><sec><title>Aim:</title><p>To know.</p></sec></abstract><kwd-group><kwd>tea</kwd></kwd-group>",
            body="<p>Before all.</p><sec sec-type='materials|methods'><title>What we did</title><p>One. Two.</p>"
            "<fig><label>Figure 1.</label><caption><p>A cup.</p></caption></fig><p>Three.</p>"
            "<sec><title>Results of the pilot</title><p>Four.</p></sec></sec>"
            "<sec><title>Discussion</title><sec><title>Conclusion</title><p>Five.</p></sec></sec>"
            "<sec><title>Competing interests</title><p>None.</p></sec>",
        )
    )
    assert outline(found) == [
        ("abstract", ("Abstract", "Aim"), ["To know."]),
        ("other", ("Author summary",), ["In short."]),
        ("untitled", (), ["Before all."]),
        ("methods", ("What we did",), ["One.", "Two.", "Three."]),
        ("methods", ("What we did", "Results of the pilot"), ["Four."]),
        ("conclusions", ("Discussion", "Conclusion"), ["Five."]),
        ("caption", ("Figure 1",), ["A cup."]),
    ]
    assert [sentence.id for sentence in found.sections[3].sentences] == ["4.1.1", "4.1.2", "4.2.1"]


@pytest.mark.parametrize(
    ("markup", "plain"),
    [
        (f"It rose ({CITE(1)}, {CITE(2)}) fast.", "It rose fast."),
        (f"It rose {CITE('[1]')}–{CITE('[3]')}.", "It rose."),
        (f"It rose {CITE('[1')},{CITE('3]')}.", "It rose."),
        (f"It rose (Table 1; {CITE(4)}).", "It rose (Table 1)."),
        (f"It rose<sup>{CITE(1)}</sup><sup>,</sup><sup>{CITE(2)}</sup> fast.", "It rose fast."),
        (f"Oak ({CITE(2019)}) saw it.", "Oak (2019) saw it."),
        (f"It was 30 kg/m<sup>2</sup><sup>{CITE(7)}</sup>.", "It was 30 kg/m²."),
        ("It is known<sup>12</sup> that 10<sup>−3</sup> is small.<sup>4,5</sup>", "It is known that 10⁻³ is small."),
        ("The 2<sup>nd</sup> had <sup>14</sup>C and 2<sup>−ΔCt</sup>.", "The 2nd had ¹⁴C and 2^−ΔCt."),
        ("Apc<sup>+/−</sup> mice<fn><p>A note.</p></fn> lived.", "Apc⁺/⁻ mice lived."),
        ("So <m:math><m:msup><m:mi>R</m:mi><m:mn>2</m:mn></m:msup></m:math> rose.", "So R² rose."),
        ("R&D on &agr;-cells at p < 0.05&#x0B;held.", "R&D on α-cells at p < 0.05 held."),
        ("A <![CDATA[</article> & co]]> tag <!-- </article> -->stays.", "A </article> & co tag stays."),
    ],
)
def test_inline_markup(markup, plain):
    assert texts(article(jats(f"<p>{markup}</p>"))) == [plain]


def test_a_result_named_like_a_statement_stays():
    body = "<sec><title>Results</title><sec><title>Disclosure</title><p>Most told a partner.</p></sec></sec>"
    assert texts(article(jats(body + "<sec><title>Disclosure</title><p>None.</p></sec>"))) == ["Most told a partner."]


def test_identifiers_and_date():
    ids = "<article-id pub-id-type='doi'>10.1000/t1</article-id><article-id pub-id-type='pmc'>55</article-id>"
    found = article(jats("<p>Tea.</p>", ids + "<pub-date><month>3</month><year>2021</year></pub-date>"))
    assert (found.id, found.ids, found.source.date) == ("PMC55", {"pmcid": "PMC55", "doi": "10.1000/t1"}, "2021-03")


def test_a_stub_and_a_bare_citation_get_warnings():
    assert [warning.code for warning in article(jats(front="<abstract><p>Tea.</p></abstract>")).warnings] == ["no-body"]
    bare = article(pubmed(pubmed_record(7, "")))
    assert (bare.title, bare.sections, [warning.code for warning in bare.warnings]) == (
        "Tea and sleep",
        (),
        ["no-abstract"],
    )


def test_a_declared_legacy_encoding_is_honoured():
    content = jats("<p>Łódź is cold.</p>", doctype='<?xml version="1.0" encoding="ISO-8859-2"?>').encode("iso-8859-2")
    assert texts(article(content)) == ["Łódź is cold."]


def test_external_entities_are_never_fetched(tmp_path):
    requests = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    (tmp_path / "private").write_text("private words")
    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        doctype = (
            f'<!DOCTYPE article SYSTEM "{address}/dtd" [<!ENTITY own "green tea"><!ENTITY far SYSTEM "{address}/far">'
            f'<!ENTITY file SYSTEM "{(tmp_path / "private").as_uri()}"><!ENTITY % more SYSTEM "{address}/more">%more;]>'
        )
        found = article(jats("<p>We drank &own;&far;&file;.</p>", doctype=doctype))
        server.shutdown()
    assert (texts(found), requests) == (["We drank green tea."], [])


def test_entity_expansion_is_capped():
    nested = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(12))
    bomb = jats("<p>&e12;</p>", doctype=f'<!DOCTYPE article [<!ENTITY e0 "tea">{nested}]>')
    assert "entities expand" in refusal(bomb, max_article_bytes=100_000).message
    assert "without end" in refusal(jats("<p>&e;</p>", doctype='<!DOCTYPE article [<!ENTITY e "&e;">]>')).message


@pytest.mark.parametrize(("depth", "refused"), [(197, False), (198, True), (5000, True)])
def test_nesting(depth, refused):
    content = jats("<sec>" * depth + "<p>Tea.</p>" + "</sec>" * depth)
    assert "MEDGIST_MAX_DEPTH" in refusal(content).message if refused else texts(article(content)) == ["Tea."]


def test_a_damaged_record_spoils_only_itself():
    first, bad, last = outcomes(pubmed(pubmed_record(1), pubmed_record(2, "An <i>open tag."), pubmed_record(3)))
    assert (first.id, bad.id, last.id) == ("1", "2", "3")
    assert bad.message.startswith("in, record 2: the XML is damaged")


@pytest.mark.parametrize("lost", [21, 60])
def test_a_truncated_file_gives_what_it_has_and_says_so(lost):
    *good, error = outcomes(pubmed(*map(pubmed_record, range(1, 600)))[:-lost])
    assert [found.id for found in good] == [str(pmid) for pmid in range(1, 600 if lost == 21 else 599)]
    assert "truncated" in error.message


def test_mesh_headings_are_labels_and_no_sentences():
    mesh = (
        "<MeshHeadingList><MeshHeading><DescriptorName UI='D013662' MajorTopicYN='N'>Tea</DescriptorName>"
        "<QualifierName MajorTopicYN='Y'>chemistry</QualifierName></MeshHeading>"
        "<MeshHeading><DescriptorName UI='D006801'>Humans</DescriptorName></MeshHeading></MeshHeadingList>"
    )
    found = article(pubmed(pubmed_record(7, more=mesh)))
    assert found.labels.mesh == (KnownHeading("D013662", "Tea", True), KnownHeading("D006801", "Humans", False))
    assert texts(found) == ["Tea helped."]


def test_deletions_come_in_order_and_only_when_asked_for():
    content = pubmed(pubmed_record(1), "<DeleteCitation><PMID Version='1'>5</PMID><PMID>6</PMID></DeleteCitation>")
    first, second = unpack(io.BytesIO(content.encode()), "in", Limits(), deletions=True)
    assert (first.format, second.format, second.content) == ("pubmed", DELETIONS, b"5 6")
    assert article(content).id == "1"


def test_bioc_sections():
    passages = [
        ("TITLE", "front", "Tea"),
        ("METHODS", "title_1", "What we did"),
        ("METHODS", "title_2", "Cups"),
        ("METHODS", "paragraph", "We poured."),
        ("RESULTS", "paragraph", "It cooled."),
        ("REF", "ref", "An old book."),
    ]
    written = [{"infons": {"section_type": section, "type": type}, "text": text} for section, type, text in passages]
    assert outline(article(json.dumps({"id": "7", "passages": written}))) == [
        ("methods", ("What we did", "Cups"), ["We poured."]),
        ("results", (), ["It cooled."]),
    ]


@pytest.mark.parametrize(
    "indexing",
    [
        "<kwd-group kwd-group-type='MeSH'><kwd>Humans</kwd></kwd-group>",
        "<kwd-group><title>Medical Subject Headings</title><kwd>Humans</kwd></kwd-group>",
        "<kwd-group><kwd vocab='mesh'>Humans</kwd></kwd-group>",
    ],
)
def test_the_authors_keywords_are_read_but_no_mesh_indexing(indexing):
    own = "<kwd-group><title>Keywords</title><kwd>green <italic>tea</italic></kwd><kwd>gout</kwd></kwd-group>"
    assert article(jats(front=indexing + own, body="<p>One.</p>")).keywords == ("green tea", "gout")


@pytest.mark.parametrize("after", ["", "<!-- a note -->"])
def test_cited_titles_are_read_but_are_no_sentences(after):
    titles = ["<article-title xml:lang='en'>Tea &amp; <italic>gout</italic></article-title>", "<article-title/>"]
    titles.append("<article-title>Caf&#233;s</article-title><source>Drinks</source>")
    references = "".join(f"<ref><element-citation>{title}</element-citation></ref>" for title in titles)
    found = article(jats(body="<p>One.</p>", back=f"<ref-list>{references}</ref-list>{after}"))
    assert found.cited_titles == ("Tea & gout", "Cafés")
    assert texts(found) == ["One."]
