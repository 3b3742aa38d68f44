"""Headless Chromium, in which any request that is not to the page's own address is a fault."""

import os
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 90_000  # milliseconds: a cold tab on a busy machine
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 390, "height": 740}

needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the PATH")
expect.set_options(timeout=PATIENCE)


@contextmanager
def watched(url, **settings):
    """The page at this address, and the list in which its faults gather."""
    faults = []

    def refuse(route):
        faults.append(f"a request to {route.request.url}")
        route.abort()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS, env=dict(os.environ))
        context = browser.new_context(viewport=DESKTOP, service_workers="block", **settings)
        context.set_default_timeout(PATIENCE)
        context.route(re.compile(f"^(?!{re.escape(url)}|file:|blob:)"), refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(url)
        yield page, faults
        browser.close()


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def pick(page, label):
    page.locator("label:visible").get_by_text(label, exact=True).click()


def drawn_map(page, pane, title):
    """The map's markers, once it has this title. They get their labels from its script."""
    frame = page.locator(f"#{pane} figure")
    expect(frame).to_contain_text(title)
    return frame.locator(".dn-markers > g[aria-label]")
