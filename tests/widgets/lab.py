"""A real JupyterLab on loopback, open in a headless Firefox. The tests and the benchmark share it."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from tests import ROOT

PATIENCE = 180  # seconds; a first run compiles, perhaps on a busy machine
WINDOW = (1400, 1400)

# All that Firefox would otherwise fetch by itself, beyond what geckodriver turns off.
QUIET = {
    "app.normandy.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.downloads.remote.enabled": False,
    "browser.topsites.contile.enabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "messaging-system.rsexperimentloader.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "toolkit.telemetry.enabled": False,
}
SERVER = {
    "ServerApp": {"ip": "127.0.0.1", "port": 0, "open_browser": False, "allow_root": True},
    "LabApp": {
        "expose_app_in_browser": True,
        "extension_manager": "readonly",
        "news_url": None,
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    },
}
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}


def until(condition, what="the condition"):
    """The first true value of `condition()`."""
    from selenium.common import StaleElementReferenceException

    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(StaleElementReferenceException):  # It was repainted just after it was found.
            if value := condition():
                return value
        time.sleep(0.05)
    raise TimeoutError(f"Waited {PATIENCE} s for {what}.")


class Lab:
    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder

    def script(self, body, *arguments):
        """The value of an async JavaScript body, in which `notebook` is the open notebook's panel."""
        prelude = "const notebook = window.jupyterapp?.shell.currentWidget;"
        return self.browser.execute_script(f"return (async () => {{ {prelude} {body} }})()", *arguments)

    def value(self, code):
        """Run code in the kernel. The value of its last line comes back through JSON."""
        *lines, last = code.splitlines()
        reply = self.script(
            """const request = { code: arguments[0], user_expressions: { value: arguments[1] } };
            return (await notebook.sessionContext.session.kernel.requestExecute(request).done).content;""",
            "\n".join(lines),
            f"__import__('json').dumps({last}).encode().hex()",
        )
        outcome = reply["user_expressions"]["value"] if reply["status"] == "ok" else reply
        if outcome["status"] != "ok":
            raise RuntimeError("\n".join(outcome["traceback"]))
        return json.loads(bytes.fromhex(outcome["data"]["text/plain"].strip("'")))

    def run(self, code):
        """Run code as the notebook's one cell."""
        outputs = self.script(
            """notebook.content.activeCellIndex = 0;
            const cell = notebook.content.activeCell;
            cell.model.sharedModel.setSource(arguments[0]);
            cell.inputHidden = true;
            await jupyterapp.commands.execute("notebook:run-cell");
            return cell.model.outputs.toJSON().flatMap((output) => output.traceback ?? []);""",
            code,
        )
        if outputs:
            raise RuntimeError("\n".join(outputs))

    def explore(self, arguments):
        """Show an explorer, which the kernel knows as `w`."""
        self.run(f"if 'w' in dir(): w.close()\nw = explore({arguments})\nw")
        self.find(".ps-canvas .node")
        self.find(".ps-field-graph select")
        self.laid_out()

    def laid_out(self):
        """The picture follows a change of its size in the next frame."""
        self.script("await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def find(self, selector):
        return until(lambda: self.browser.find_elements("css selector", selector), selector)[0]

    def texts(self, selector):
        return self.script(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector
        )

    def drag(self, *selectors, pause=0):
        """Press on the first element and let go on the last. A path is met halfway along."""
        from selenium.webdriver import ActionChains

        middle = """const element = document.querySelector(arguments[0]);
            if (!element) return null;
            const box = element.getBoundingClientRect();
            if (element.tagName !== "path") return [box.x + box.width / 2, box.y + box.height / 2];
            const { x, y } = element.getPointAtLength(element.getTotalLength() / 2);
            const point = new DOMPoint(x, y).matrixTransform(element.getScreenCTM());
            return [point.x, point.y];"""
        self.laid_out()
        actions = ActionChains(self.browser, duration=0).w3c_actions
        for position, selector in enumerate(selectors):
            actions.pointer_action.move_to_location(*until(partial(self.script, middle, selector), selector))
            if position == 0:
                actions.pointer_action.pointer_down()
        actions.pointer_action.pause(pause).pointer_up()
        actions.perform()

    def click(self, selector):
        self.drag(selector)

    def double_click(self, selector):
        """The second click hits what has taken the element's place, however long the kernel takes."""
        self.find(selector)
        self.script(
            """const first = document.querySelector(arguments[0]);
            const click = (element, detail) =>
              element.dispatchEvent(new MouseEvent("click", { bubbles: true, detail }));
            click(first, 1);
            while (first.isConnected) await new Promise(requestAnimationFrame);
            click(document.querySelector(arguments[0]), 2);""",
            selector,
        )

    def in_sight(self, selector):
        """Whether the middle of the element is what one sees at that place."""
        return self.script(
            """const element = document.querySelector(arguments[0]), box = element.getBoundingClientRect();
            const seen = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
            return element.contains(seen);""",
            selector,
        )

    def press(self, label):
        """Click the explorer's button with this label."""
        click = """const button = [...document.querySelectorAll(".ps-view button:enabled")]
            .find((one) => one.textContent === arguments[0]);
            button?.click();
            return Boolean(button);"""
        until(lambda: self.script(click, label), label)

    def theme(self, name):
        self.script(
            "await jupyterapp.commands.execute('apputils:change-theme', { theme: arguments[0] })", name
        )
        self.find(f"body[data-jp-theme-name='{name}']")
        until(lambda: not self.browser.find_elements("id", "jupyterlab-splash"))


@contextmanager
def open_lab():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        address = stack.enter_context(_server(folder))
        browser = stack.enter_context(_firefox(folder))
        browser.get(address)
        lab = Lab(browser, folder)
        idle = "return notebook?.sessionContext?.session?.kernel?.status === 'idle'"
        until(lambda: lab.script(idle) and not browser.find_elements("id", "jupyterlab-splash"), "a kernel")
        lab.script("jupyterapp.shell.collapseLeft()")
        lab.run("import pyscore as ps\nfrom pyscore.widgets import explore")
        yield lab


@contextmanager
def _server(folder):
    import nbformat

    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()], metadata=kernel)
    nbformat.write(notebook, folder / "test.ipynb")
    (folder / "server.json").write_text(json.dumps(SERVER))
    for name, settings in SETTINGS.items():
        path = folder / f"config/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))
    token = secrets.token_hex()
    places = {f"JUPYTER_{name.upper()}_DIR": str(folder / name) for name in ("config", "data", "runtime")}
    environment = os.environ | places | {"JUPYTER_TOKEN": token, "IPYTHONDIR": str(folder / "ipython")}
    command = [sys.executable, "-m", "jupyterlab", "--config", "server.json"]
    environment["PYTHONPATH"], log = str(ROOT), folder / "server.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(command, cwd=folder, env=environment, stderr=errors) as server,
    ):

        def port():
            if server.poll() is not None:
                raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
            text = "".join(path.read_text() for path in folder.glob("runtime/jpserver-*.json"))
            return text.rstrip().endswith("}") and json.loads(text)["port"]

        try:
            yield f"http://127.0.0.1:{until(port, 'JupyterLab')}/lab/tree/test.ipynb?token={token}"
        finally:
            server.terminate()


def _firefox(folder):
    from selenium import webdriver

    found = Path(shutil.which("firefox") or "firefox")
    prefix, options, environment = found.parent.parent, webdriver.FirefoxOptions(), dict(os.environ)
    options.binary_location = str(found)
    if (binary := found.parent / "FirefoxApp/firefox").exists():
        # conda's build finds neither its libraries nor its fonts by itself.
        options.binary_location = str(binary)
        environment |= {"LD_LIBRARY_PATH": str(prefix / "lib"), "FONTCONFIG_PATH": str(prefix / "etc/fonts")}
    options.add_argument("--headless")
    for name, value in (
        QUIET | {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    ).items():
        options.set_preference(name, value)
    browser = webdriver.Firefox(
        options, webdriver.FirefoxService(shutil.which("geckodriver"), env=environment)
    )
    browser.set_window_size(*WINDOW)
    browser.set_script_timeout(PATIENCE)
    browser.command_executor.client_config.timeout = PATIENCE
    return browser
