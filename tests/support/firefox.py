"""The installed Firefox, headless, driven by Mozilla's Marionette.

Playwright needs its own build of Firefox, or commands of WebDriver BiDi that Firefox ESR lacks.
"""

import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from marionette_driver.marionette import Marionette

SECONDS_TO_START = 60
SECONDS_TO_FIND_AN_ELEMENT = 10
OFFLINE_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.region.update.enabled": False,
    "browser.safebrowsing.blockedURIs.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.search.update": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.startup.page": 0,  # blank
    "browser.topsites.contile.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,  # none
    "network.trr.mode": 5,  # no DNS over HTTPS
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.server": "",
}
ANY_FREE_PORT = {"marionette.port": 0}
# Without this, a released Firefox ignores services.settings.server.
OFFLINE_ENVIRONMENT = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}


def announced_port(process, profile):
    announcement, deadline = profile / "MarionetteActivePort", time.monotonic() + SECONDS_TO_START
    while process.poll() is None and time.monotonic() < deadline:
        if announcement.exists() and (port := announcement.read_text(encoding="utf-8").strip()):
            return int(port)
        time.sleep(0.05)
    pytest.fail("Firefox did not start")


@contextmanager
def firefox(width=1280, height=900):
    """A Marionette session in a fresh Firefox, whose window has this outer size, but is at least 500 wide."""
    path = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("firefox is not on the PATH")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        profile, preferences = Path(folder), OFFLINE_PREFERENCES | ANY_FREE_PORT
        lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items()]
        (profile / "user.js").write_text("".join(lines), encoding="utf-8")
        command = [path, "--headless", "--marionette", "--no-remote", "--profile", folder]
        with subprocess.Popen(command, env=os.environ | OFFLINE_ENVIRONMENT) as process:
            try:
                browser = Marionette("127.0.0.1", port=announced_port(process, profile))
                browser.start_session()
                browser.timeout.implicit = SECONDS_TO_FIND_AN_ELEMENT
                browser.set_window_rect(width=width, height=height)
                yield browser
                browser.delete_session()
            finally:
                process.kill()
