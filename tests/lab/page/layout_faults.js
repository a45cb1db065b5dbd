/** Lists what is wrong with the layout of a page, and of the players on it. The tests run this in the browser. */
// biome-ignore lint/correctness/noUnusedVariables: the tests call it
async function layoutFaults() {
  for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
  const faults = [];
  const name = (element) => `${element.closest("[id]")?.id} ${element.dataset.action ?? element.textContent.slice(0, 30)}`;
  const parentOf = (element) => element.parentElement ?? element.getRootNode().host;
  const isShown = (element) => element.checkVisibility() && getComputedStyle(element).fontSize !== "0px";
  const overlap = (a, b, slack) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > slack &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > slack;

  /** Checks a box against each ancestor that clips it. Returns the ancestor in which it scrolls, if there is one. */
  function checkWhole(element, box) {
    let scroller = null;
    for (let holder = element; holder && holder !== document.documentElement; holder = parentOf(holder)) {
      const [{ overflowX, overflowY }, edge] = [getComputedStyle(holder), holder.getBoundingClientRect()];
      if (holder.matches(".scrolling")) return holder;
      if (overflowY === "auto" && !holder.matches("#tools")) scroller ??= holder;
      if (overflowX !== "visible") {
        const isCutAcross = box.left < edge.left - 1 || box.right > edge.right + 1;
        const isCutDown = !scroller && (box.top < edge.top - 2 || box.bottom > edge.bottom + 2);
        if (isCutAcross || isCutDown) faults.push(`cut off: ${name(element)}`);
      }
      if (holder.matches(":modal")) return holder;
    }
    return scroller;
  }

  function checkTextsAndButtons(root) {
    const placed = [];
    for (const element of root.querySelectorAll(":not(option, textarea, svg *, #signals *)")) {
      if (!isShown(element)) continue;
      if (element.matches("button, input, select")) checkWhole(element, element.getBoundingClientRect());
      for (const text of [...element.childNodes].filter((node) => node instanceof Text && node.data.trim())) {
        const range = new Range();
        range.selectNode(text);
        for (const box of range.getClientRects()) {
          const [layer, button] = [checkWhole(element, box), element.closest("button")?.getBoundingClientRect()];
          if (button && box.right > button.right + 1) faults.push(`spills: ${name(element)}`);
          const under = placed.find((other) => other.layer === layer && overlap(other.box, box, 4));
          if (under && under.element !== element) faults.push(`${name(element)} lies on ${name(under.element)}`);
          if (!element.closest("[role=listbox]")) placed.push({ element, box, layer });
        }
      }
    }
  }

  function checkStage(root) {
    const shown = (selector) => [...root.querySelectorAll(selector)].filter(isShown);
    const covers = shown("#stage :is(.bar, .message, #readout span:not(:empty))");
    const boards = shown("#stage.docked #board canvas");
    covers.forEach((cover, k) => {
      for (const other of [...covers.slice(0, k), ...boards]) {
        if (overlap(cover.getBoundingClientRect(), other.getBoundingClientRect(), 1))
          faults.push(`${name(cover)} covers ${name(other)}`);
      }
    });
  }

  if (document.documentElement.scrollWidth > document.documentElement.clientWidth) faults.push("scrolls sideways");
  for (const root of [document, ...[...document.querySelectorAll("lifeplus-player")].map((one) => one.shadowRoot)]) {
    checkTextsAndButtons(root);
    checkStage(root);
  }
  return [...new Set(faults)];
}
