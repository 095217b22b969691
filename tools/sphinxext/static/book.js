// Whatever scrolls sideways must be reachable by keyboard. The theme sees to code and
// tables; this sees to formulas and outputs, when they come into view or change width.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth <= target.clientWidth + 1) continue;
      target.tabIndex = 0;
      target.style.overflowX = "auto";
    }
  });
  const boxes = "div.math mjx-container, .math, .cell_output, .output, pre";
  for (const box of document.querySelectorAll(boxes)) observer.observe(box);
});

// Some hosts would show a notebook as text, where the reader wants the file.
addEventListener("DOMContentLoaded", () => {
  document.querySelector(".btn-download-source-button")?.setAttribute("download", "");
});
