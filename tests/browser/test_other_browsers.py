"""One set in Firefox and in WebKit. A page of our own drives it, so no driver is needed."""

import functools
import http.server
import json
import os
import queue
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import pytest

from tests.browser.pages import SET, address, sources
from tests.solutions import solved_notebook

DRIVER = """<!doctype html><iframe src="%s" width=1000 height=700></iframe><script type=module>
const frame = document.querySelector("iframe"), seen = [];
const find = selector => frame.contentDocument.querySelector(selector);
const until = async holds => { while (!holds()) await new Promise(go => setTimeout(go, 50)); };
const press = label => [...frame.contentDocument.querySelectorAll("button")]
    .find(button => button.textContent === label).click();
const idle = () => until(() => find(".lab-bar").getAttribute("aria-busy") === "false");
const type = async text => {
    const editor = find("[data-task=design_matrix] [role=textbox]");
    editor.focus();
    frame.contentWindow.getSelection().selectAllChildren(editor);
    frame.contentDocument.execCommand("insertText", false, text);
    await until(() => Object.values(localStorage).some(record => record.includes(text)));
};
try {
    await until(() => find("[data-total]"));
    await type("while not print(1): pass");
    press("Check");
    await until(() => find(".lab-output:not([hidden])"));
    press("Stop");
    await idle();
    seen.push(find("[data-task] [role=status]").textContent);

    const files = new DataTransfer(), input = find("input[type=file]");
    files.items.add(new File([await (await fetch("/solved")).text()], "solved.ipynb"));
    input.files = files.files;
    input.dispatchEvent(new Event("change"));
    await until(() => find(".lab-outcome").textContent);
    press("Check all");
    await idle();
    seen.push(find("[data-total]").textContent);

    await new Promise(go => { frame.onload = go; frame.contentWindow.location.reload(); });
    seen.push(find("[data-total]").textContent);
    frame.contentWindow.HTMLAnchorElement.prototype.click = async function () {
        seen.push(await (await fetch(this.href)).json());
    };
    press("Download my notebook");
    await until(() => seen.length === 4);
} catch (error) { seen.push(`${error}`); }
fetch("/", { method: "POST", body: JSON.stringify(seen) });
</script>"""
# Firefox would otherwise call its makers as it starts.
OFFLINE = """user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);"""


def firefox(home):
    (home / "user.js").write_text(OFFLINE)
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    return program and [program, "--headless", "--no-remote", "--profile", home]


def webkit(home):
    program = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    return program and shutil.which("xvfb-run") and ["xvfb-run", "--auto-servernum", program]


@pytest.mark.parametrize("command_for", [firefox, webkit])
def test_a_set_is_stopped_solved_kept_and_downloaded(command_for, built, thorough, tmp_path):
    if not thorough or not (command := command_for(tmp_path)):
        pytest.skip("it needs --thorough, and this browser")
    solved, reports = solved_notebook(SET), queue.Queue()
    own = {"/driver": DRIVER % address(), "/solved": json.dumps(solved)}

    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            if self.path not in own:
                return super().do_GET()
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(own[self.path].encode())

        def do_POST(self):
            reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    handler = functools.partial(Handler, directory=built)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command.append(f"http://127.0.0.1:{server.server_port}/driver")
        environment = {**os.environ, "HOME": str(tmp_path)}
        with subprocess.Popen(command, env=environment, start_new_session=True) as browser:
            try:
                *said, downloaded = reports.get(timeout=300)
            finally:
                os.killpg(browser.pid, signal.SIGTERM)
                server.shutdown()
    assert said == ["Stopped. Your work is unchanged.", "25 of 25 points", "25 of 25 points"]
    assert sources(downloaded) == sources(solved)
