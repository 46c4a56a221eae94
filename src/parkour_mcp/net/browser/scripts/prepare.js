// Runs in every frame before the page's own scripts.
(() => {
  // These speak UDP, which no proxy sees. Chromium and Firefox also have them switched off.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) {
    delete globalThis[name];
  }

  // A page that has set a short timer may be about to show more. A timer that keeps setting
  // itself again is a poll or an animation, so only the first few of a chain count.
  const LONGEST_MS = 2500;
  const LONGEST_CHAIN = 3;
  const { setTimeout: set, clearTimeout: clear } = globalThis;
  const waiting = new Set();
  let chain = 0;
  Object.defineProperty(globalThis, Symbol.for("parkour.timers"), { value: waiting });

  globalThis.setTimeout = (callback, delay, ...rest) => {
    if (typeof callback !== "function") return set(callback, delay, ...rest);
    const place = chain + 1;
    const id = set(() => {
      waiting.delete(id);
      chain = place;
      try {
        callback.apply(globalThis, rest);
      } finally {
        chain = 0;
      }
    }, delay);
    if (delay > 50 && delay <= LONGEST_MS && place <= LONGEST_CHAIN) waiting.add(id);
    return id;
  };
  globalThis.clearTimeout = (id) => {
    waiting.delete(id);
    clear(id);
  };
})();
