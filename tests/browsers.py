"""Chromium and Firefox under Selenium, for the tests, the benchmark and the README's picture."""

import os
import shutil

from selenium import webdriver


def program(setting, *names):
    """A program's path, from the environment or the PATH. Given none, Selenium would download one."""
    for path in (os.environ.get(setting), *map(shutil.which, names)):
        if path:
            return path
    raise FileNotFoundError(f"Put {names[0]} on the PATH, or its path in {setting}.")


def chromium(dark=False):
    options = webdriver.ChromeOptions()
    options.binary_location = program("CHROMIUM", "chromium", "chromium-browser", "google-chrome")
    options.enable_bidi = True
    for flag in ("--headless", "--disable-gpu", "--disable-quic", "--disable-component-update", "--hide-scrollbars"):
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # it won't start as root otherwise
        options.add_argument("--no-sandbox")
    if dark:
        options.add_argument("--force-dark-mode")
    return webdriver.Chrome(options, webdriver.ChromeService(program("CHROMEDRIVER", "chromedriver")))


def firefox(dark=False):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("FIREFOX", "firefox-esr", "firefox")
    options.enable_bidi = True
    options.add_argument("-headless")
    options.set_preference("layout.css.prefers-color-scheme.content-override", 0 if dark else 1)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("GECKODRIVER", "geckodriver")))


def set_size(driver, width, height, scale=1):
    """Sizes the page itself, since no window is as narrow as a phone."""
    size = {"width": width, "height": height}
    driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport=size, device_pixel_ratio=scale)
