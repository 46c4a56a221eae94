// [a checksum of the text, whether the page says that it is loading, whether timers are pending]
() => {
  const MOST_NODES = 100000;
  const SAYS_LOADING = /^\s*(loading|please wait)\b([^.…]{0,30}(\.\.\.|…))?\s*$/i;
  const roots = document.body ? [document.body] : [];
  let nodes = 0, checksum = 0, hasContent = false, isLoading = document.readyState === "loading";
  const shows = (element) => element?.getClientRects().length > 0;

  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node; nodes++ < MOST_NODES && (node = walker.nextNode()); ) {
      if (node.nodeType === Node.ELEMENT_NODE) {
        if (node.shadowRoot) roots.push(node.shadowRoot);
        hasContent ||= /^(input|iframe|frame|img|canvas)$/.test(node.localName);
        isLoading ||= node.getAttribute("aria-busy") === "true" && shows(node);
      } else if (!/^(script|style|noscript)$/.test(node.parentNode.localName)) {
        const text = node.data.replace(/[\d\s]+/g, "");
        checksum = (checksum * 31 + text.length) % 1000000007;
        hasContent ||= text.length > 0;
        isLoading ||= text.length < 50 && SAYS_LOADING.test(node.data) && shows(node.parentElement);
      }
    }
  }
  const timers = globalThis[Symbol.for("parkour.timers")];
  const refresh = document.querySelector("meta[http-equiv=refresh i]")?.content ?? "";
  const isLeaving = /^\s*[0-2]\s*[;,]\s*\S/.test(refresh);
  return [checksum, isLoading || !hasContent, isLeaving || timers?.size > 0];
}
