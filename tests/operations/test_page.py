"""The web page in headless Chromium, against real workers, with the API key set."""

import json
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

import medgist
from medgist.workers.ledger import keys
from support.operations import API_KEY, ARTICLE, TITLE, finished, program
from support.queue import PATIENCE_SECONDS, wait_until

PHONE = {"viewport": {"width": 360, "height": 720}, "is_mobile": True, "has_touch": True}
MARKUP = '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script>'
expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, system):
    """Opens the page. Afterwards, no page may have thrown, broken its security policy or called another site."""
    faults = []
    system.ledger.redis.delete(keys.CORRECTIONS)
    with ExitStack() as stack:

        def open_page(view="", *, gateway=system.gateway, key=API_KEY, **device):
            page = stack.enter_context(browser.new_context(**device)).new_page()
            page.set_default_timeout(PATIENCE_SECONDS * 1000)
            page.on("pageerror", faults.append)
            page.on(
                "console",
                lambda line: line.type == "error" and "Failed to load" not in line.text and faults.append(line),
            )
            page.on("request", lambda request: gateway.address in request.url or faults.append(request.url))
            if key:
                page.add_init_script(f"sessionStorage.setItem('medgist-api-key', '{key}')")
            page.goto(f"{gateway.address}/{view}")
            return page

        yield open_page
    assert faults == []


def paste(page, text=ARTICLE):
    page.get_by_label("Article text").fill(text)
    page.get_by_role("button", name="Summarize and index").click()


def drop(page, files):
    transfer = page.evaluate_handle(
        """(files) => {
            const transfer = new DataTransfer();
            for (const [name, text] of files) transfer.items.add(new File([text], name));
            return transfer;
        }""",
        [list(file) for file in files.items()],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": transfer})


def expect_summary(page, source=ARTICLE, **options):
    sentences = [sentence.text for sentence in medgist.process(source, **options).summary.sentences]
    expect(page.locator("#summary li")).to_have_text(sentences)
    expect(page.locator("#article .in-summary")).to_have_text(sentences)


def tab_to(page, name):
    """Press Tab until the control with this name has the focus."""
    for _ in range(300):
        page.keyboard.press("Tab")
        label = "(e) => e.ariaLabel ?? e.labels?.[0]?.firstChild.textContent ?? e.textContent"
        if page.evaluate(f"({label})(document.activeElement).trim()") == name:
            return
    pytest.fail(f"the keyboard does not reach {name}")


def test_the_summary_is_marked_in_the_article_and_follows_its_length_and_method(visit):
    page = visit()
    paste(page)
    expect(page.locator("#title")).to_have_text(TITLE)
    expect(page.locator(".stages .passed")).to_have_count(9)
    expect_summary(page)

    page.get_by_label("Length").select_option("sentences")
    expect_summary(page, sentences=5)
    page.get_by_label("Method").select_option("lead")
    page.get_by_label("Amount").fill("2")
    page.keyboard.press("Enter")
    expect_summary(page, sentences=2, method="lead")
    page.get_by_label("Length").select_option("percent")
    page.get_by_label("Amount").fill("50")
    page.keyboard.press("Enter")
    expect_summary(page, ratio=0.5, method="lead")


def test_a_heading_shows_its_evidence_and_corrections_survive_a_reload_and_export(visit):
    result = medgist.process(ARTICLE)
    evidence = [result.cited[id] for heading in result.headings if heading.name == "Aspirin" for id in heading.evidence]
    page = visit()
    paste(page)
    page.get_by_role("button", name="Aspirin", exact=True).click()
    expect(page.locator(".evidence li")).to_have_text(evidence)
    assert sorted(page.locator(".is-evidence").all_inner_texts()) == sorted(evidence)

    page.get_by_role("button", name="Reject: Aspirin", exact=True).click()
    page.get_by_role("button", name="Accept the rest").click()
    page.get_by_label("Add a heading").fill("zebrafish")
    page.get_by_role("option", name="Zebrafish D015027").click()
    page.get_by_role("button", name="Major topic: Zebrafish").click()
    kept = {heading.name for heading in result.headings if heading.recommended} - {"Aspirin"} | {"Zebrafish"}
    expect(page.locator("#correction-state")).to_have_text(f"Saved: this article keeps {len(kept)} headings.")

    page.reload()
    expect(page.locator(".heading.rejected .heading-name")).to_have_text("Aspirin")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export corrections").click()
    record = json.loads(download.value.path().read_text())
    assert (
        {label["name"] for label in record["mesh"]} == {label["name"] for label in record["meta"]["accepted"]} == kept
    )
    assert {"ui": "D015027", "name": "Zebrafish", "major": True} in record["mesh"]


def test_dropped_files_and_batches_open_and_a_bad_one_says_why(visit):
    records = [{"title": "Gout in men", "abstract": "Allopurinol eased gout."}, {"content": ARTICLE}]
    page = visit()
    drop(page, {"cut.xml": "<article><front>", "two.jsonl": "\n".join(map(json.dumps, records))})
    expect(page.locator(".job .problem:visible")).to_contain_text("cut.xml")
    expect(page.locator("#title")).to_have_text("Gout in men")

    page.get_by_role("button", name=TITLE).click()
    page.get_by_label("Length").select_option("sentences")
    expect_summary(page, sentences=5)


def test_markup_stays_text_in_both_views(visit, http):
    # Escaped once, so that the reader takes it for text and hands the page real markup.
    text = MARKUP.replace("<", "&lt;")
    xml = f"""<article><front><article-meta><title-group><article-title>Aspirin {text}</article-title></title-group>
        </article-meta></front>
        <body><sec><title>Part {text}</title><p>Aspirin {text} eased pain.</p></sec></body></article>"""
    http.post("/v1/jobs", params={"id": MARKUP, "name": MARKUP, "wait": PATIENCE_SECONDS})
    page = visit()
    drop(page, {f"{MARKUP}.xml": xml})
    page.get_by_role("button", name="Aspirin", exact=True).click()
    for place in ("#title", ".job-name", "#summary", "#article h4", "#article p", ".evidence"):
        expect(page.locator(place)).to_contain_text(MARKUP)

    page.get_by_role("link", name="Status").click()
    expect(page.locator("#dead td").first).to_have_text(MARKUP)
    assert page.locator("main img, main script").count() == 0
    assert page.evaluate("window.hacked") is None


def test_the_keyboard_alone_gives_the_key_submits_and_corrects(visit, http):
    page = visit(key=None)
    tab_to(page, "Article text")
    page.keyboard.insert_text(ARTICLE)
    page.keyboard.press("Control+Enter")
    for key, problem in [("wrong", ""), (API_KEY, "The gateway refused that key.")]:
        expect(page.locator("#key-problem")).to_have_text(problem)
        expect(page.get_by_label("API key", exact=True)).to_be_focused()
        page.keyboard.insert_text(key)
        page.keyboard.press("Enter")
    expect(page.locator("#title")).to_be_focused()
    expect(page.locator("#correction-state")).to_contain_text("Recommended headings stay")

    tab_to(page, "Add a heading")
    page.keyboard.insert_text("zebrafish")
    expect(page.get_by_role("option", name="Zebrafish Proteins")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    tab_to(page, "Reject: Aspirin")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Reject: Aspirin", exact=True, pressed=True)).to_be_focused()
    expect(page.locator("#correction-state")).to_contain_text("Saved")
    verdicts = http.get("/v1/corrections").json()["meta"]
    assert [verdicts[kind][0]["name"] for kind in ("accepted", "rejected")] == ["Zebrafish Proteins", "Aspirin"]


def test_the_status_view_plots_work_lists_workers_and_retries_a_dead_job(visit, system, http):
    def failed_entry():
        return http.get(f"/v1/jobs/to-retry/result?wait={PATIENCE_SECONDS}").json()["job"]["entry"]

    def stage_was_sampled():
        finished(http)
        return any(sample["stage_seconds"] for sample in http.get("/v1/status/history").json()["samples"])

    wait_until(stage_was_sampled)
    http.post("/v1/jobs?id=to-retry")
    first_entry = failed_entry()
    snapshot = system.ledger.statistics.snapshot()

    page = visit("#status")
    page.get_by_label("Period").select_option("1 hour")
    expect(page.locator("#figures .card", has_text="Done").locator(".figure")).to_have_text(
        f"{snapshot.jobs['done']:,}"
    )
    expect(page.locator("#workers td").first).to_have_text(snapshot.workers[0].name)
    for chart in ("backlog", "throughput", "latency", "failures"):
        assert page.locator(f"#{chart}-chart .series-0 path").get_attribute("d").startswith("M")
    assert not page.locator("#throughput-chart svg").get_attribute("aria-label").endswith(" 0")

    page.get_by_role("button", name="Retry to-retry").click()
    expect(page.locator("#dead-state")).to_have_text("1 job back on the queue.")
    assert failed_entry() != first_entry


def test_a_job_shows_each_stage_as_it_comes_and_can_be_cancelled(visit, idle):
    page = visit(gateway=idle.gateway, key=None)
    paste(page)
    expect(page.locator(".job-state")).to_have_text("waiting")

    # Real stages pass in milliseconds, so the job's record is held at each as a worker would leave it.
    id = page.evaluate("JSON.parse(sessionStorage.getItem('medgist-jobs'))[0].id")
    for stage, passed in [("vectorize", 1), ("merge", 6)]:
        idle.ledger.redis.hset(keys.JOB + id, mapping={"state": "running", "stage": stage})
        expect(page.locator(".job-state")).to_have_text(stage)
        expect(page.locator(".stages .passed")).to_have_count(passed)
    idle.ledger.redis.hset(keys.JOB + id, "state", "waiting")

    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".job-state")).to_have_text("cancelled")
    paste(page, "x" * 10_001)
    expect(page.locator(".job .problem").first).to_contain_text("MEDGIST_MAX_MESSAGE_BYTES")
    expect(page.get_by_label("Article text")).to_have_value("x" * 10_001)

    page.get_by_role("link", name="Status").click()
    expect(page.locator("#status-warnings")).to_contain_text("No worker is running")


def test_both_views_fit_a_phone(visit, http):
    http.post("/v1/jobs", params={"id": "long" * 50, "wait": PATIENCE_SECONDS})
    page = visit(**PHONE)
    paste(page, f"{ARTICLE}\nThe primer was {'ACGT' * 40}.")
    page.get_by_role("button", name="Aspirin", exact=True).tap()
    expect(page.locator(".evidence")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.get_by_role("link", name="Status").tap()
    expect(page.locator("#dead td").first).to_have_text("long" * 50)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
