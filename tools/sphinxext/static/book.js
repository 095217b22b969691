// Whatever scrolls sideways must be reachable by keyboard. The theme checks only before
// the formulas are set and the solutions unfolded, so check again as things change.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const boxes = [...document.querySelectorAll(`div.math mjx-container, span.math, pre,
    .cell_output, .output, .pst-scrollable-table-container`)];
  // In a line of text, an accent may overhang its letter by a few pixels.
  const slack = (box) => (box.matches("span") ? 4 : 0);
  const check = () => {
    const wide = boxes.map((box) => box.scrollWidth > box.clientWidth + slack(box));
    boxes.forEach((box, i) => {
      box.style.overflowX = wide[i] ? "auto" : "";
      if (wide[i]) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    });
  };
  document.fonts.addEventListener("loadingdone", check);
  const observer = new ResizeObserver(check);
  for (const box of boxes) {
    observer.observe(box);
    if (box.firstElementChild) observer.observe(box.firstElementChild);
  }
});

// Some hosts would show a notebook as text, where the reader wants the file.
addEventListener("DOMContentLoaded", () => {
  document.querySelector(".btn-download-source-button")?.setAttribute("download", "");
});
