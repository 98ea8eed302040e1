"""Opens a page in an ordinary Firefox. Playwright cannot drive one, so this speaks Marionette."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

_PATIENCE = 120
"""In seconds."""


class FirefoxPage:
    """Has a few of the methods of playwright's page, so that one test serves both browsers."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()  # the greeting

    def _receive(self):
        length = b""
        while (character := self._stream.read(1)) != b":":
            assert character, "Firefox closed the connection"
            length += character
        return json.loads(self._stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, answer = self._receive()
        assert error is None, error
        return answer

    def evaluate(self, expression):
        return self.send("WebDriver:ExecuteScript", script=f"return {expression}", args=[])["value"]

    def click(self, selector):
        found = self.send("WebDriver:FindElement", using="css selector", value=selector)
        (element,) = found["value"].values()
        self.send("WebDriver:ElementClick", id=element)

    def reload(self):
        self.send("WebDriver:Refresh")


def _port(profile, process):
    """Firefox picks a free port, and writes it into its profile once it listens."""
    file = profile / "MarionetteActivePort"
    deadline = time.monotonic() + _PATIENCE
    while not (file.exists() and file.read_text(encoding="utf-8").strip()):
        assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.1)
    return int(file.read_text(encoding="utf-8"))


@contextmanager
def opened_in_firefox(path, width=1000):
    """Yields a `FirefoxPage`, or skips the test if there is no Firefox."""
    program = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("no Firefox on the PATH, and FIREFOX is not set")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        profile = Path(folder)
        (profile / "user.js").write_text('user_pref("marionette.port", 0);', encoding="utf-8")
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            address = ("127.0.0.1", _port(profile, process))
            with socket.create_connection(address, _PATIENCE) as line, line.makefile("rwb") as io:
                page = FirefoxPage(io)
                page.send("WebDriver:NewSession")
                page.send("WebDriver:SetWindowRect", width=width, height=900)
                page.send("WebDriver:Navigate", url=path.as_uri())
                yield page
        finally:
            process.terminate()
            process.wait(_PATIENCE)
