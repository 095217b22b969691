"""What must hold of any page, on any device."""

from axe_playwright_python.sync_playwright import Axe

UNFOLD = """async () => {
  const all = (selector) => document.querySelectorAll(`.bd-article ${selector}`);
  all("details").forEach((details) => (details.open = true));
  all(".toggle-hidden .toggle-button").forEach((button) => button.click());
  all(".option:first-child input").forEach((option) => option.click());
  const drawn = () => new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
  await drawn();  // which asks for the fonts of the formulas that were folded
  await document.fonts.ready;
  await drawn();
}"""

# Each control must change the picture or the sentence, at some place on its track.
DEAD_CONTROLS = """() =>
  [...document.querySelectorAll(".brc-explorer :is(input, select)")]
  .filter((control) => {
    const explorer = control.closest(".brc-explorer"), start = control.value;
    const seen = new Set();
    for (const value of [0, 1, control.max ?? control.length - 1, start]) {
      control.value = value;
      control.dispatchEvent(new Event("input", { bubbles: true }));
      seen.add(explorer.querySelector(".brc-marks").innerHTML
        + explorer.querySelector("output").textContent);
    }
    return seen.size < 2;
  }).map((control) => control.parentElement.textContent)"""

# The theme cuts off a formula that is longer than its line of text.
CLIPPED_FORMULAS = """() => [...document.querySelectorAll("span.math")]
  .filter((formula) => formula.scrollWidth > formula.clientWidth + 4
    && getComputedStyle(formula).overflowX === "hidden")
  .map((formula) => formula.textContent)"""

NEEDLESS_TAB_STOPS = """() => [...document.querySelectorAll("span.math[tabindex]")]
  .filter((formula) => formula.querySelector("mjx-math").offsetWidth
    <= formula.clientWidth)
  .map((formula) => formula.textContent)"""


def axe_violations(page):
    # Preloading would fetch the style sheets again, which file:// forbids.
    found = Axe().run(
        page, ".bd-article", {"resultTypes": ["violations"], "preload": 0}
    )
    return [
        f"{rule['id']}: {node['html'][:150]} {node['failureSummary'][-200:]}"
        for rule in found.response["violations"]
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"][:3]
    ]


def check_page(visitor, path):
    page = visitor.open(path)
    page.evaluate(UNFOLD)
    untypeset = page.locator(".math:not(:has(mjx-container)), mjx-merror")
    assert untypeset.all_text_contents() == []
    # MathJax shows a command that it does not know in red, and logs nothing.
    assert page.locator('mjx-assistive-mml [mathcolor="red"]').all_text_contents() == []
    assert page.evaluate(DEAD_CONTROLS) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate(CLIPPED_FORMULAS) == []
    assert page.evaluate(NEEDLESS_TAB_STOPS) == []
    assert axe_violations(page) == []
    assert visitor.faults == []
