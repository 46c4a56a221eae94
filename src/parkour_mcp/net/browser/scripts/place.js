// Scroll to the place that a picture is wanted of. Gives the element, if it is to be shown alone.
({ anchor, words, isFigure }) => {
  const letters = (text) => (text || "").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
  const wanted = letters(words).slice(0, 60);
  const holds = (element) =>
    wanted && letters(element.textContent + element.getAttribute("alt")).includes(wanted);
  const first = (selector) =>
    [...document.querySelectorAll(selector)].find((each) => holds(each) && each.checkVisibility());
  const found = isFigure
    ? first("figure") || first("table:not(:has(table)), svg, img") || first("p, h1, h2, h3, h4")
    : (anchor && document.getElementById(anchor)) || first("h1, h2, h3, h4, h5, h6, dt");
  found?.scrollIntoView({ behavior: "instant" });
  return isFigure && found?.matches("figure, table, svg, img") ? found : null;
};
