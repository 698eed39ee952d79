"""A Sphinx extension that lets someone with only the site start: blank notebooks, and the package they need.

Both go in the site's downloads/ folder. The top of each notebook's page offers them.
"""

import base64
import html
import re
from collections.abc import Iterator
from functools import partial
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin

import nbformat
import yaml
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError
from wheel.wheelfile import WheelFile

import split_decisions
from split_decisions.practice.chapters import blank, read_notebook

PACKAGE = distribution("split-decisions")
RELEASE = f"split_decisions-{PACKAGE.version}"
WHEEL = f"{RELEASE}-py3-none-any.whl"
WHEEL_HEADER = "Wheel-Version: 1.0\nGenerator: split-decisions\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
RELATIVE_LINK = re.compile(r"(!?)\[((?:[^][]|\[[^][]*\])*)\]\(([\w./-]+\.(?:md|ipynb|svg))(#[^\s)]*)?\)")

PANEL = """
<div class="work-it">
<p><a href="../downloads/{notebook}" download>Download the blank notebook</a> and work it in JupyterLab.
{launch}</p>
<details><summary>How to run it</summary>
<p>Save <a href="../downloads/{wheel}" download>the book's package</a> beside the notebook. Then, in that
folder, with Python 3.11 to 3.15 and preferably in a virtual environment:</p>
<div class="highlight-text notranslate"><div class="highlight">
<pre>python -m pip install "./{wheel}[{extras}]"
split-decisions lab {notebook}</pre></div></div>
<p>To work through several, run <code>split-decisions init my-book</code> and
<code>split-decisions lab my-book</code>. That folder has every notebook and its solution.</p>
<p>In Colab, upload both files, and run <code>%pip install ./{wheel}</code> in a cell.</p>
</details>
</div>
"""
BINDER = """Or <a href="https://mybinder.org/v2/gh/{name}/{branch}?urlpath=lab/tree/notebooks/{notebook}">
launch it on Binder</a>, with nothing to install."""


def relinked(markdown: str, folder: Path, site: str) -> str:
    """Return a cell's text for a notebook that has no book beside it.

    Its links and drawings point at the site. If that has no address, a link is left as its words, and a
    drawing goes inside the cell, which JupyterLab can show and Colab cannot.
    """

    def replacement(match: re.Match[str]) -> str:
        is_image, words, file, anchor = match.groups("")
        if not is_image:
            page = urljoin(f"{site}/solutions/", re.sub(r"\.(md|ipynb)$", ".html", file))
            return f"[{words}]({page}{anchor.lower()})" if site else words
        data = base64.b64encode((folder / file).read_bytes()).decode()
        source = f"{site}/_images/{Path(file).name}" if site else f"data:image/svg+xml;base64,{data}"
        return f'<img alt="{html.escape(" ".join(words.split()))}" src="{source}">'

    return RELATIVE_LINK.sub(replacement, markdown)


def source_files(folder: Path) -> Iterator[Path]:
    """Yield the files below a folder, without those that are hidden, generated or bundled by an install."""
    for path in sorted(folder.iterdir()):
        if not path.name.startswith(".") and path.name not in {"__pycache__", "_build", "_workspace"}:
            yield from source_files(path) if path.is_dir() else [path]


def write_wheel(path: Path, root: Path) -> None:
    """Pack the running library with the book in `root`, laid out as pyproject.toml does it.

    A build backend would need the network, and a folder from `init` has no pyproject.toml to give it.
    """
    code = Path(split_decisions.__file__).parent
    with WheelFile(path, "w") as wheel:
        for file in source_files(code):
            wheel.write(file, f"split_decisions/{file.relative_to(code).as_posix()}")
        # Building from pyproject.toml moves this file, so an installed library has it beside itself.
        alias = code / "_alias.py"
        wheel.write(alias if alias.exists() else code.parent / "helpers.py", "helpers.py")
        for file in [*source_files(root / "book"), *sorted(root.glob("solutions/*.ipynb"))]:
            wheel.write(file, f"split_decisions/_workspace/{file.relative_to(root).as_posix()}")
        for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
            wheel.writestr(f"{RELEASE}.dist-info/{name}", PACKAGE.read_text(name))
        wheel.writestr(f"{RELEASE}.dist-info/WHEEL", WHEEL_HEADER)


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    folder = app.outdir / "downloads"
    folder.mkdir(exist_ok=True)
    for docname in app.env.found_docs:
        if (path := Path(app.env.doc2path(docname))).suffix == ".ipynb":
            relink = partial(relinked, folder=path.parent, site=app.config.html_baseurl.rstrip("/"))
            nbformat.write(blank(read_notebook(path), path.name, relink), folder / path.name)
    write_wheel(folder / WHEEL, Path(app.srcdir))


def read_repository(app: Sphinx, config: Config) -> None:
    """Read the file itself: where it names no repository, Jupyter Book fills in the address of its own."""
    settings = yaml.safe_load((app.srcdir / "book/_config.yml").read_bytes()).get("repository") or {}
    if url := settings.get("url"):
        match = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?", url)
        if match is None:
            raise ConfigError(f"Launch links need a repository at https://github.com/OWNER/NAME, not {url}.")
        config.launch_from = {"name": match[1], "branch": quote(str(settings.get("branch", "main")), safe="")}


def offer_notebook(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: object) -> None:
    """Fill in `{{wheel}}` on any page, and put the panel beneath a notebook's title."""
    if tree is None:
        return
    context["body"] = context["body"].replace("{{wheel}}", WHEEL)
    if (path := Path(app.env.doc2path(page))).suffix == ".ipynb":
        needs = read_notebook(path).metadata.get("split_decisions", {}).get("needs", [])
        # Binder's image has no torch.
        on_binder = app.config.launch_from and "neural" not in needs
        launch = BINDER.format(notebook=path.name, **app.config.launch_from) if on_binder else ""
        extras = "book,neural" if "neural" in needs else "book"
        panel = PANEL.format(notebook=path.name, wheel=WHEEL, extras=extras, launch=launch)
        context["body"] = context["body"].replace("</h1>", f"</h1>{panel}", 1)


def setup(app: Sphinx) -> dict[str, bool]:
    # As settings, these make Sphinx write every page again when they change.
    app.add_config_value("launch_from", {}, "html")
    app.add_config_value("offered_wheel", WHEEL, "html")
    app.connect("config-inited", read_repository)
    app.connect("html-page-context", offer_notebook)
    app.connect("build-finished", write_downloads)
    return {"parallel_read_safe": True}
