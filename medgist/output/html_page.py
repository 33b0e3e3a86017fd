"""The frame of medgist's HTML pages: one file, with no script and nothing to fetch."""

from html import escape

from medgist.output.text import harmless

_STYLE = """
:root { color-scheme: light dark; --ink: #1d2430; --faint: #5b6575; --paper: #fff; --line: #d9dee6; --mark: #ffe98a;
  --accent: #1f5fbf; --bad: #b3261e; }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ee; --faint: #a3adbc; --paper: #14181f; --line: #333c49;
  --mark: #5c4d00; --accent: #86b4ff; --bad: #ff938a; } }
body { margin: 0 auto; padding: 1rem 1.25rem 3rem; max-width: 52rem; color: var(--ink); background: var(--paper);
  font: 1rem/1.55 system-ui, sans-serif; overflow-wrap: anywhere; }
article + article { margin-top: 3rem; border-top: 2px solid var(--line); }
h1 { font-size: 1.5rem; line-height: 1.25; } h2 { font-size: 1.2rem; margin-top: 2rem; } h3 { font-size: 1rem; }
a { color: var(--accent); } small, .faint { color: var(--faint); } .problem { color: var(--bad); }
mark { background: var(--mark); color: inherit; } :target { outline: 2px solid var(--accent); scroll-margin: 30vh; }
table { border-collapse: collapse; width: 100%; } .wide { overflow-x: auto; }
th, td { padding: .3rem .5rem; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th, .tight { white-space: nowrap; font-variant-numeric: tabular-nums; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)); gap: 1rem; margin-top: 1rem; }
figure { margin: 0; } figcaption { font-weight: 600; } svg text { fill: var(--ink); font-size: 12px; }
"""

END = "</main>\n</body>\n</html>\n"


def start(title: str) -> str:
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f"<title>{as_text(title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>\n<main>\n"
    )


def as_text(text: str) -> str:
    """Safe between tags and inside a quoted attribute."""
    return escape(harmless(text))


def table(header: list[str], rows: list[str]) -> str:
    """`rows` are the cells of each row, as HTML."""
    head = "".join(f'<th scope="col">{as_text(name)}</th>' for name in header)
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f'<div class="wide"><table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody>\n</table></div>'
