// Zooming: a clicked box fills the width, and its callees are stretched with it.
"use strict";

for (const graph of document.querySelectorAll(".flame")) {
  const boxes = [...graph.children].map((element) => ({
    element,
    left: parseFloat(element.getAttribute("x")),
    width: parseFloat(element.getAttribute("width")),
  }));
  const whole = { left: 0, width: 100 };
  let view = whole;

  graph.addEventListener("click", (event) => {
    const clicked = boxes.find((box) => box.element.contains(event.target));

    view = !clicked || clicked === view ? whole : clicked;
    for (const { element, left, width } of boxes) {
      const scaled = (place) => Math.min(100, Math.max(0, (100 * (place - view.left)) / view.width));

      element.setAttribute("x", `${scaled(left)}%`);
      element.setAttribute("width", `${scaled(left + width) - scaled(left)}%`);
    }
  });
}
