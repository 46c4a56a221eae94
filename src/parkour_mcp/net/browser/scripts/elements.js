// [description, selector] for what can be clicked or filled: controls before links, and content
// before navigation. The next call loads the page afresh, so a selector uses only what lasts.
(most) => {
  const CONTROLS = `button, input:not([type=hidden]), select, textarea, summary, [onclick],
    [contenteditable=""], [contenteditable=true], [role=button], [role=tab], [role=checkbox],
    [role=radio], [role=switch], [role=combobox], [role=option], [role=menuitem], [role=textbox]`;
  const NAVIGATION = "nav, header, footer, aside, [role=navigation]";
  const LASTING = ["data-testid", "name", "aria-label", "placeholder", "href", "title", "value"];
  const GENERATED = /\d{3}|[:«»]|^_r_|[0-9a-f]{8}|^(radix|headlessui|ember|mui|react|mat)-?\w*[-\d]/i;
  const PLAIN = /^[\p{L}\p{N}\p{P}\p{S} ]{1,100}$/u;

  // Playwright's CSS sees through open shadow roots, so a selector must be unique across them.
  const roots = [document];
  for (const root of roots) {
    for (const each of root.querySelectorAll("*")) if (each.shadowRoot) roots.push(each.shadowRoot);
  }
  const found = new Map();
  const all = (css) => {
    if (!found.has(css)) found.set(css, roots.flatMap((root) => [...root.querySelectorAll(css)]));
    return found.get(css);
  };
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  const quoted = (text) => JSON.stringify(tidy(text).slice(0, 60));

  const byAttribute = (element) => {
    const id = element.getAttribute("id") ?? "";
    const choices = /^[a-z_][\w-]*$/i.test(id) && !GENERATED.test(id) ? [`#${id}`] : [];
    for (const name of LASTING) {
      const value = element.getAttribute(name) ?? "";
      if (!PLAIN.test(value)) continue;
      choices.push(`${CSS.escape(element.localName)}[${name}=${JSON.stringify(value)}]`);
    }
    return choices.find((css) => all(css).length === 1);
  };

  const texts = new Map();
  const byText = (element) => {
    const tag = CSS.escape(element.localName);
    const text = tidy(element.textContent);
    if (text.length > 60 || !PLAIN.test(text) || element.shadowRoot) return undefined;
    if (element.querySelector("style, script, slot")) return undefined;
    if (!texts.has(tag)) texts.set(tag, all(tag).map((each) => tidy(each.textContent).toLowerCase()));
    const wanted = text.toLowerCase();
    const isWhole = element.childNodes.length === 1 && element.childElementCount === 0;
    const rivals = texts.get(tag).filter((each) => each.includes(wanted));
    if (rivals.length === 1) return `${tag}:has-text(${JSON.stringify(text)})`;
    const isOnlyEqual = rivals.filter((each) => each === wanted).length === 1;
    return isWhole && isOnlyEqual ? `${tag}:text-is(${JSON.stringify(text)})` : undefined;
  };

  const byPlace = (element) => {
    const parent = element.parentElement ?? element.parentNode.host;
    if (!parent || element === document.body) return element.localName;
    let place = 1;
    for (let each = element; (each = each.previousElementSibling); ) {
      place += each.localName === element.localName;
    }
    const own = `${CSS.escape(element.localName)}:nth-of-type(${place})`;
    return `${byAttribute(parent) ?? byPlace(parent)} > ${own}`;
  };

  const describe = (element) => {
    const tag = element.localName;
    const isField = /^(input|select|textarea)$/.test(tag);
    const isButton = tag === "input" && /^(submit|button|reset)$/.test(element.type);
    const kinds = { a: "link", input: isButton ? "button" : `input ${element.type}` };
    const label = [
      element.getAttribute("aria-label"),
      element.labels?.[0]?.innerText?.replace(tag === "select" ? element.innerText : "", ""),
      isButton ? element.value : isField ? "" : element.innerText || element.textContent,
      ...["placeholder", "title", "name"].map((name) => element.getAttribute(name)),
      element.querySelector("img[alt]")?.alt,
    ].find(tidy);
    const parts = [element.getAttribute("role") ?? kinds[tag] ?? tag, label && quoted(label)];
    if (/^(checkbox|radio)$/.test(element.type)) parts.push(element.checked && "(checked)");
    else if (isField && !isButton && element.value && element.type !== "password") {
      parts.push(`= ${quoted(element.selectedOptions?.[0]?.label ?? element.value)}`);
    }
    if (tag === "select") {
      const options = [...element.options].slice(0, 10).map((option) => quoted(option.label));
      parts.push(`of ${options.join(", ")}${element.options.length > 10 ? ", …" : ""}`);
    }
    return [...parts, element.disabled === true && "(disabled)"].filter(Boolean).join(" ");
  };

  const shows = (element) => {
    const box = element.getBoundingClientRect();
    const isOnPage = box.width > 1 && box.height > 1 && box.right + scrollX > 0;
    const style = getComputedStyle(element);
    return isOnPage && style.visibility === "visible" && element.checkVisibility?.() !== false;
  };
  const rank = (element) => 2 * !element.matches(CONTROLS) + Boolean(element.closest(NAVIGATION));

  const ranked = [[], [], [], []];
  for (const element of all(`${CONTROLS}, a[href], [role=link]`)) {
    const peers = ranked[rank(element)];
    if (peers.length < most && shows(element)) peers.push(element);
  }
  return ranked
    .flat()
    .slice(0, most)
    .map((each) => [describe(each), byAttribute(each) ?? byText(each) ?? byPlace(each)]);
}
