"""One headless Chromium for all the tests, showing pages from files."""
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

WINDOW = {"width": 1280, "height": 1600, "deviceScaleFactor": 1, "mobile": False}
FLAGS = ("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--window-size=1280,1600")


def find_program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on PATH; `make test-packages` installs it"
    return found


@pytest.fixture(scope="session")
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = find_program("chromium", "chromium-browser")
    for flag in FLAGS + (("--no-sandbox",) if os.geteuid() == 0 else ()):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = webdriver.Chrome(service=Service(find_program("chromedriver")), options=options)
    # Not the zone of any report here, so that a time on the browser's clock would show.
    driver.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Kolkata"})
    yield driver
    driver.quit()


@pytest.fixture
def browser(chromium):
    """The browser in its usual state. Anything on the console fails the test."""
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", WINDOW)
    chromium.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})
    yield chromium
    assert chromium.get_log("browser") == []
