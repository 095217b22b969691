// Shows the frame that Python computed for the controls' positions. No statistics here.
document.addEventListener("DOMContentLoaded", () => {
  for (const explorer of document.querySelectorAll(".brc-explorer")) {
    const find = (selector) => explorer.querySelector(selector);
    const { texts, marks, frames } = JSON.parse(find("script").textContent);
    const controls = [...explorer.querySelectorAll("input, select")];

    const redraw = () => {
      let state = 0;
      controls.forEach((control, i) => {
        state = state * texts[i].length + Number(control.value);
        if (control.type === "range") {
          control.setAttribute("aria-valuetext", texts[i][control.value]);
          control.previousElementSibling.textContent = texts[i][control.value];
        }
      });
      const [summary, shown] = frames[state];
      find(".brc-marks").innerHTML = shown.map((id) => marks[id][0]).join("");
      find(".brc-legend").innerHTML = shown.map((id) => marks[id][1]).join("");
      find("output").textContent = summary;
    };

    explorer.addEventListener("input", redraw);
  }
});
