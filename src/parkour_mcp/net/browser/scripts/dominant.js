// The iframe that fills much of the window, or the largest one of a page that has little else.
() => {
  const area = (frame) => frame.offsetWidth * frame.offsetHeight;
  const frames = [...document.querySelectorAll("iframe, frame")].filter((frame) => {
    const style = getComputedStyle(frame);
    return style.visibility === "visible" && style.opacity !== "0";
  });
  const [largest] = frames.sort((a, b) => area(b) - area(a));
  if (!largest) return null;
  const share = area(largest) / (innerWidth * innerHeight);
  return share >= 0.35 || (share >= 0.03 && document.body.innerText.length < 200) ? largest : null;
}
