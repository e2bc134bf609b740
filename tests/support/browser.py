"""Opens a page in headless Chromium."""
import json
import os
import re
import shutil
import subprocess
from urllib.parse import unquote

# The shell is the same engine without the desktop browser, and starts in a third of the time.
BROWSER = shutil.which("chromium-headless-shell") or shutil.which("chromium")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update"]


def probe(folder, page, script, skips_waits=True, address=""):
    """Runs `script` after the page's own. It leaves its findings in the title, as encoded JSON."""
    path = folder / "probed.html"
    path.write_text(f"{page}<script>{script}</script>", encoding="utf-8")
    # Chromium does not start as root with its sandbox on.
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    clock = ["--virtual-time-budget=5000"] if skips_waits else []
    dom = subprocess.run(
        [BROWSER, *FLAGS, *as_root, *clock, f"--user-data-dir={folder / 'browser'}",
         "--window-size=390,900", "--dump-dom", path.as_uri() + address],
        check=True, capture_output=True, text=True, timeout=120).stdout
    return json.loads(unquote(re.search("<title>(.*?)</title>", dom)[1]))
