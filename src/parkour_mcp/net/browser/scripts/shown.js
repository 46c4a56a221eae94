// The page as HTML, as a person sees it: shadow roots in place, the dominant frame inlined, and
// nothing that CSS hides. The result is empty if the page is over the limits.
({ nodes, characters, isFrame, frame, frameHtml }) => {
  const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const NEVER = /^(style|noscript|template|iframe|frame|noframes|noembed|canvas|object)$/;
  const RUNS_ON = /^(a|span|label|button|b|i|em|strong|small|time)$/;
  const DEEPEST = 400;
  const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  const escape = (text) => text.replace(/[&<>"]/g, (character) => ENTITIES[character]);

  // Formulas keep their source in parts that are hidden on purpose.
  const isFormula = (element) =>
    element.localName === "math" ||
    element.matches(".katex, mjx-container") ||
    (element.childElementCount === 1 &&
      element.firstElementChild.localName === "math" &&
      element.textContent.trim() === element.firstElementChild.textContent.trim());

  // Text that fades in on scrolling starts out transparent, but is meant to be read.
  const isTransparent = (style) =>
    style.opacity === "0" &&
    style.transitionDuration === "0s" &&
    style.animationName === "none" &&
    style.transform === "none";

  const isOutOfSight = (element, style) => {
    const clips = /hidden|clip/.test(style.overflow) && !/^(inline|contents)$/.test(style.display);
    if (style.position === "static" && !clips) return false;
    const box = element.getBoundingClientRect();
    if (clips && (box.width <= 1 || box.height <= 1)) return true;
    if (/^rect\([01]px, [01]px, [01]px, [01]px\)$/.test(style.clip)) return true;
    const isPlaced = style.position !== "static";
    return isPlaced && (parseFloat(style.left) < -900 || parseFloat(style.top) < -900)
      ? box.right + scrollX < 0 || box.bottom + scrollY < 0
      : false;
  };

  const hidesItsText = (style) =>
    style.visibility !== "visible" ||
    parseFloat(style.fontSize) < 2 ||
    parseFloat(style.textIndent) < -900 ||
    (style.color === "rgba(0, 0, 0, 0)" && style.backgroundClip !== "text");

  const childrenOf = (element) => {
    const assigned = element.localName === "slot" ? element.assignedNodes() : [];
    return assigned.length ? assigned : (element.shadowRoot ?? element).childNodes;
  };

  const attributesOf = (element) => {
    let html = "";
    for (const name of element.getAttributeNames()) {
      // Whether it shows has been judged here, and better than its attributes could tell.
      if (name === "hidden" || name === "style" || !/^[\w:-]+$/.test(name)) continue;
      let value = element.getAttribute(name);
      if (isFrame && /^(href|src)$/.test(name) && typeof element[name] === "string") {
        value = element[name];
      }
      if (name !== "checked") html += ` ${name}="${escape(value)}"`;
    }
    return element.checked === true ? `${html} checked` : html;
  };

  // `above` is what the ancestors pass down: {depth, textHidden, clipped, inCode}, and
  // `loosely` if what clips them is not positioned, so that an absolute child escapes it.
  const write = (node, above) => {
    if (--nodes < 0 || characters < 0) return "";
    if (node.nodeType === Node.TEXT_NODE) {
      characters -= node.length;
      return above.textHidden || above.clipped ? node.data.replace(/\S+/g, "") : escape(node.data);
    }
    if (node.nodeType !== Node.ELEMENT_NODE) return "";
    if (node === frame) return `<div>${frameHtml}</div>`;
    const tag = node.localName;
    if (tag === "script") return /ld\+json|^math\//.test(node.type) ? node.outerHTML : "";
    if (NEVER.test(tag)) return "";
    if (isFormula(node)) return above.textHidden || above.clipped ? "" : node.outerHTML;
    const style = getComputedStyle(node);
    if (style.display === "none" || isTransparent(style)) return "";
    if (above.depth > DEEPEST) return escape(node.innerText ?? "");

    const escapes = style.position === "fixed" || (style.position === "absolute" && above.loosely);
    const clipsHere = isOutOfSight(node, style);
    const here = {
      depth: above.depth + 1,
      textHidden: hidesItsText(style),
      clipped: clipsHere || (above.clipped && !escapes),
      loosely: (clipsHere || above.loosely) && style.position === "static",
      inCode: above.inCode || tag === "pre" || tag === "code",
    };
    const inner = writeChildren(node, here);
    const unseen = here.clipped || style.visibility !== "visible";
    if (unseen && !/\S/.test(inner) && !/^t[dh]$/.test(tag)) return "";
    if (tag === "slot") return inner;
    const html = `<${tag}${attributesOf(node)}>${VOID.test(tag) ? "" : `${inner}</${tag}>`}`;
    if (here.inCode || /^(inline|contents)$/.test(style.display)) return html;
    // CSS sets these apart, and without it their words would run together.
    if (tag.includes("-") && !style.display.startsWith("inline")) return `<div>${html}</div>`;
    return RUNS_ON.test(tag) && !style.display.startsWith("inline") ? ` ${html} ` : html;
  };

  const writeChildren = (element, here) => {
    let html = "";
    for (const child of childrenOf(element)) html += write(child, here);
    return html;
  };

  const root = document.body ?? document.documentElement;
  const body = root ? writeChildren(root, { depth: 0 }) : "";
  if (nodes < 0 || characters < 0) return "";
  if (isFrame) return `<div>${body}</div>`;
  const described = "title, base, meta[name], meta[property], link[rel], script[type*='ld+json']";
  const head = [...(document.head?.querySelectorAll(described) ?? [])].map((each) => each.outerHTML);
  const language = escape(document.documentElement?.getAttribute("lang") ?? "");
  const opening = `<!doctype html><html lang="${language}"><head>${head.join("")}</head>`;
  return `${opening}<body${root ? attributesOf(root) : ""}>${body}</body></html>`;
}
