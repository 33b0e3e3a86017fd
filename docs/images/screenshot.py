"""Takes page.png again, from a real system. It needs the dev extras and Chromium: python docs/images/screenshot.py"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from medgist.shared.settings import ModelSettings
from medgist.workers.gateway.settings import GatewaySettings
from medgist.workers.settings import QueueSettings
from medgist.workers.supervisor import Supervisor

HERE = Path(__file__).resolve().parent
ARTICLE = HERE.parents[1] / "examples/research.xml"


def take(address: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-lcd-text"])
        page = browser.new_page(viewport={"width": 1240, "height": 1000})
        page.goto(address)
        page.locator("#files").set_input_files(ARTICLE)
        page.get_by_label("Length").select_option("sentences")
        page.get_by_label("Amount").fill("3")
        page.keyboard.press("Enter")
        page.locator("#summary:not([aria-busy=true]) li:nth-child(3):last-child").wait_for()
        page.get_by_role("button", name="Accept: Asthma", exact=True).click()
        page.get_by_text("Saved:").wait_for()
        page.get_by_role("button", name="Vitamin D Deficiency", exact=True).click()
        page.wait_for_timeout(1000)  # the article scrolls to the evidence
        page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
        page.mouse.move(0, 0)
        page.screenshot(path=HERE / "page.png", animations="disabled")


if __name__ == "__main__":
    settings = GatewaySettings(port=0), QueueSettings(concurrency=1), ModelSettings()
    with tempfile.TemporaryDirectory() as folder, Supervisor(Path(folder), *settings) as system:
        system.start()
        take(system.address)
