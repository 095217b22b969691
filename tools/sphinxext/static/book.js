// Whatever scrolls sideways must be reachable by keyboard. The theme sees to code and
// tables; this sees to formulas and outputs, when they come into view or change width.
document.addEventListener("DOMContentLoaded", () => {
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    }
  });
  for (const box of document.querySelectorAll("div.math, .cell_output, .output, pre")) {
    observer.observe(box);
  }
});
