"""Small invented documents in each format, and ways to read them."""

import io
import json
import quopri
import tarfile
import zipfile

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract import extract, unpack


class Pipe(io.BytesIO):
    """Like standard input: it cannot seek, and gives less than was asked for."""

    def seekable(self):
        return False

    def seek(self, *_):
        raise OSError("a pipe cannot seek")

    def read(self, size=-1):
        return super().read(min(size, 1000))


def outcomes(content, *, name="in", message=False, stream=io.BytesIO, **limits):
    """An article or an error for each item of the input."""
    limits = Limits(**limits)
    found = []
    for item in unpack(
        stream(content.encode() if isinstance(content, str) else content), name, limits, message=message
    ):
        try:
            found.append(item if isinstance(item, MedgistError) else extract(item, limits))
        except MedgistError as error:
            found.append(error)
    return found


def article(content, **options):
    (found,) = outcomes(content, **options)
    if isinstance(found, MedgistError):
        raise found
    return found


def refusal(content, **options):
    (found,) = outcomes(content, **options)
    assert isinstance(found, MedgistError), found
    return found


def texts(found):
    return [sentence.text for sentence in found.sentences]


def outline(found):
    return [
        (section.kind, section.path, [sentence.text for sentence in section.sentences]) for section in found.sections
    ]


def jats(body="", front="", back="", doctype=""):
    title = "<title-group><article-title>Tea and sleep</article-title></title-group>"
    meta = f"<front><article-meta>{title}{front}</article-meta></front>"
    return f"{doctype}<article>{meta}<body>{body}</body>{back}</article>"


def pubmed_record(pmid, abstract="Tea helped.", more=""):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>Tea and sleep</ArticleTitle>"
        f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract></Article>"
        f"{more}</MedlineCitation></PubmedArticle>"
    )


def pubmed(*records):
    return f'<?xml version="1.0"?>\n<PubmedArticleSet>\n{"".join(records)}\n</PubmedArticleSet>\n'


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def tarred(members):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name, content in members.items():
            content = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def word_paragraph(*runs, style=""):
    """A run is its text, or its XML."""
    styled = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{styled}{''.join(run if run.startswith('<') else word_run(run) for run in runs)}</w:p>"


def word_run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def docx(*paragraphs, styles=""):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "word/document.xml": f"<w:document {namespace}><w:body>{''.join(paragraphs)}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {namespace}>{styles}</w:styles>",
        }
    )


def printed(x, y, *lines, size=10, bold=False, leading=1.2):
    """Drawing commands for lines of text, the first `y` points below the top of the page."""
    escaped = (line.replace("(", r"\(").replace(")", r"\)") for line in lines)
    font = "B" if bold else "R"
    return "".join(
        f"BT /{font} {size} Tf {x} {792 - y - number * size * leading} Td ({line}) Tj ET\n"
        for number, line in enumerate(escaped)
    )


def pdf(*pages):
    """Each page is its drawing commands."""
    fonts = "".join(
        f"/{key} <</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for key, name in (("R", "Helvetica"), ("B", "Helvetica-Bold"))
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        resources = f"/MediaBox[0 0 612 792]/Resources<</Font<<{fonts}>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(page)}>>\nstream\n{page}\nendstream")
    text, index = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    count = len(objects) + 1
    trailer = f"xref\n0 {count}\n{index}trailer\n<</Size {count}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF\n"
    return (text + trailer).encode("cp1252")


FIRST, SECOND = "Tea helped the café staff to sleep.", "Coffee did not, and nor did cola."
_PASSAGES = [("title", "Tea and sleep"), ("abstract", f"{FIRST} {SECOND}")]

# One article in every format, by its reader's name.
SAMPLES = {
    "pdf": pdf(printed(72, 80, "Tea and sleep", size=18) + printed(72, 120, f"{FIRST} {SECOND}")),
    "docx": docx(word_paragraph("Tea and sleep", style="Title"), word_paragraph(f"{FIRST} {SECOND}")),
    "pubmed": pubmed(pubmed_record(7, f"{FIRST}\n{SECOND}")),
    "bioc_xml": "<collection>\n<document><id>7</id>"
    + "".join(f'<passage><infon key="type">{type}</infon><text>{text}</text></passage>\n' for type, text in _PASSAGES)
    + "</document></collection>",
    "jats": jats(f"<p>{FIRST}\n{SECOND}</p>", doctype='<?xml version="1.0" encoding="UTF-8"?>\n'),
    "html": f"<html>\n<head><meta charset='utf-8'></head>"
    f"<body><h1>Tea and sleep</h1><p>{FIRST}\n{SECOND}</p></body></html>",
    "bioc_json": json.dumps(
        {
            "documents": [
                {"id": "7", "passages": [{"infons": {"type": type}, "text": text} for type, text in _PASSAGES]}
            ]
        },
        indent=1,
        ensure_ascii=False,
    ),
    "record": f'{{"id": 7, "title": "Tea and sleep", "abstract": "{FIRST} {SECOND}"}}\n',
    "ris": f"TY  - JOUR\nTI  - Tea and sleep\nAB  - {FIRST} {SECOND}\nER  - \n",
    "medline": f"PMID- 7\nTI  - Tea and sleep\nAB  - {FIRST}\n      {SECOND}\n",
    "pubmed_text": f"1. J Tea. 2020 Jan;3:1-9.\n\nTea and sleep\n\nAuthor A.\n\n{FIRST}\n{SECOND}\n\nPMID: 7\n",
    "table": f'id,title,abstract\n7,Tea and sleep,"{FIRST} {SECOND}"\n',
    "lines": f"7|t|Tea and sleep\n7|a|{FIRST} {SECOND}\n7\t0\t3\tTea\tChemical\tD013662\n",
    "text": f"Tea and sleep\n\n{FIRST}\n{SECOND}\n",
}
SAMPLES["mhtml"] = (
    'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="part"\n\n--part\nContent-Type: text/html\n'
    f"Content-Transfer-Encoding: quoted-printable\n\n"
    f"{quopri.encodestring(SAMPLES['html'].encode()).decode()}\n--part--\n"
)


def sample(format):
    content = SAMPLES[format]
    return content.encode() if isinstance(content, str) else content
