import io
import json

from lxml import html

import medgist
from medgist.output.html import write
from medgist.shared.errors import MedgistError
from support.summaries import filler

MARKUP = '<script>alert("x")</script> & "quotes"'


def page_of(*outcomes):
    out = io.StringIO()
    write(outcomes, out)
    return html.fromstring(out.getvalue())


def result_of(**options):
    record = {"id": MARKUP, "title": "Aspirin for asthma", "sentences": [f"Aspirin helps {MARKUP}.", *filler(0, 9)]}
    return medgist.process(json.dumps(record), **options)


def test_the_article_is_shown_whole_with_the_chosen_sentences_marked():
    result = result_of(include_article=True, sentences=3)
    page = page_of(result)
    assert page.xpath("//p/mark/text()") == [each.text for each in result.summary.sentences]
    assert page.xpath("//p/*[@id]/text()") == [each.text for each in result.sections[0].sentences]
    assert page.xpath("(//table)[1]//tr/td[1]/text()") == [heading.name for heading in result.headings]


def test_every_link_has_one_target_in_its_own_article():
    page = page_of(*[result_of(include_article=True, explain=True)] * 2)
    assert len(set(page.xpath("//@id"))) == len(page.xpath("//@id"))
    for article in page.xpath("//article"):
        targets = {link.removeprefix("#") for link in article.xpath(".//a/@href")}
        assert len(targets) >= 10
        assert targets <= set(article.xpath(".//@id"))


def test_a_result_without_its_article_has_no_dead_links():
    result = result_of()
    page = page_of(result)
    assert not page.xpath("//a")
    assert result.summary.sentences[0].text in page.text_content()


def test_text_stays_text_in_results_and_errors():
    page = page_of(result_of(include_article=True, explain=True), MedgistError("empty", MARKUP, MARKUP))
    assert not page.xpath("//script")
    assert all(MARKUP in article.text_content() for article in page.xpath("//article"))
    assert page.xpath("//article[2]/p/text()") == [f"empty: {MARKUP}"]
