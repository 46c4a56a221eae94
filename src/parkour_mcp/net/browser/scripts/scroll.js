// Scrolls to the end of the page or, in an app whose window does not scroll, of its largest pane.
() => {
  const overflows = (box) => box.scrollHeight > box.clientHeight + 1;
  const scrolls = (box) => overflows(box) && /auto|scroll/.test(getComputedStyle(box).overflowY);
  const area = (box) => box.clientWidth * box.clientHeight;
  const page = document.scrollingElement;
  const panes = () => [...document.querySelectorAll("*")].filter(scrolls);
  const [box] = page && overflows(page) ? [page] : panes().sort((a, b) => area(b) - area(a));
  box?.scrollTo({ top: box.scrollHeight, behavior: "instant" });
  return Boolean(box);
}
