"""The HTML report, as Chromium shows it with scripts off."""

import html
import json
import re

import pytest
from chromium import PROGRAM, browse

from scratch import CODE, Repo

HOSTILE = "<img src=x onerror=alert(1)></pre><script>alert(2)</script><style>*{display:none}</style> ![i](u) &lt; 窯"
TOKEN = "ghp" + "_" + "YrxPbCkhdVipy2eBI2" + "Y1rzw27jkooEKqazwJ"
TAGS = """
    html head meta title style body header main footer section div h1 h2 h3 h4 h5 p b strong small time span code pre
    mark ol ul li table thead tbody tr th td details summary
"""
# It runs outside the frame, in which the page itself may run nothing.
INSPECTION = """
function inspect(frame) {
  const page = frame.contentDocument, view = frame.contentWindow;
  const all = selector => [...page.querySelectorAll(selector)];
  const opening = page.body.innerText;
  all("details").forEach(details => details.open = true);
  const ground = element => {
    const colour = view.getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? ground(element.parentElement) : colour;
  };
  const share = bar => bar.firstChild.getBoundingClientRect().width / bar.getBoundingClientRect().width;
  return {
    opening,
    text: page.body.innerText,
    tags: all("*").map(element => element.localName),
    attributes: all("*").flatMap(element => element.getAttributeNames()),
    fetched: view.performance.getEntriesByType("resource").length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    ground: ground(page.body),
    colours: all("body *").filter(e => e.innerText).map(e => [view.getComputedStyle(e).color, ground(e)]),
    lapses: all("summary.lapse").map(row => [row.querySelector(".days").innerText, share(row.querySelector(".bar"))]),
    loads: all(".load .bar").map(share),
    marks: all("mark").map(mark => mark.innerText),
  };
}
onload = () => document.body.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(inspect));
"""
needs_chromium = pytest.mark.skipif(not PROGRAM, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    repo = Repo(folder / "repo", folder / "home")
    note = f"See `src/old.py`.\n\nSee `src/new.py`.\n\n[it](gone.md) {HOSTILE}\n\n[k](key.md) {TOKEN}\n"
    code = {"src/old.py": CODE, "src/new.py": "x = 1\n"}
    long_path = f"{'deep_' * 30}/AGENTS.md"
    config = {".codex/config.toml": f"project_doc_max_bytes = {4 * len(note.encode().rstrip())}\n"}
    repo.commit({"AGENTS.md": note, long_path: f"[a](<{'b' * 150}.md>)\n", **code, **config}, date="2026-01-01")
    repo.commit({"src/old.py": None}, date="2026-03-07")
    repo.commit({"src/new.py": None}, date="2026-05-21")
    assert repo.report("--format", "html", "--since", "HEAD~", "--output", str(folder / "report.html")) == ""
    return folder / "report.html"


@pytest.fixture(scope="module", params=["light", "dark"])
def shown(page, request):
    """What a wide and a narrow window show."""
    source = html.escape(page.read_text())
    frames = (
        f'<iframe sandbox="allow-same-origin" width={w} height=900 srcdoc="{source}"></iframe>' for w in (1280, 375)
    )
    host = page.with_name("host.html")
    host.write_text(f'<html style="color-scheme: light dark"><script>{INSPECTION}</script><body>{"".join(frames)}')
    dump = browse(host, "--dump-dom", is_dark=request.param == "dark")
    wide, narrow = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dump, re.DOTALL)[1]))
    return wide | {"narrow": narrow, "scheme": request.param}


def luminance(colour):
    channels = (int(number) / 255 for number in re.findall(r"\d+", colour)[:3])
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


def test_the_page_is_one_ascii_file_without_the_secret(page):
    source = page.read_bytes().decode("ascii")
    assert "Content-Security-Policy" in source and TOKEN[4:] not in source


@needs_chromium
def test_it_opens_with_the_whole_and_has_each_finding_with_its_line(shown):
    assert shown["opening"].startswith("Memory report: repo")
    assert "4 errors, 2 warnings" in shown["opening"] and "new warning src/new.py was removed" in shown["opening"]
    assert {"src/old.py", "src/new.py", "[it](gone.md)"} <= set(shown["marks"])


@needs_chromium
def test_users_text_stays_text_and_nothing_is_fetched(shown):
    assert HOSTILE in shown["text"]
    assert set(shown["tags"]) <= set(TAGS.split()) and shown["tags"].count("style") == 1
    assert not {"src", "href", "onerror"} & set(shown["attributes"]) and shown["fetched"] == 0


@needs_chromium
def test_the_bars_are_drawn_to_scale(shown):
    assert shown["lapses"] == [["100 days", pytest.approx(1, abs=0.01)], ["25 days", pytest.approx(0.25, abs=0.01)]]
    assert shown["loads"] == [pytest.approx(0.25, abs=0.01)]


@needs_chromium
def test_it_follows_the_colour_scheme_with_enough_contrast(shown):
    assert (luminance(shown["ground"]) < 0.1) == (shown["scheme"] == "dark")
    for pair in set(map(tuple, shown["colours"])):
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


@needs_chromium
def test_it_fits_a_desk_and_a_phone(shown):
    assert (shown["overflow"], shown["narrow"]["overflow"]) == (0, 0)
