// What is wrong with the layout inside `within`, as a list of sentences. `required` must all be showing.
// With `leastTarget` it is a table: its targets are measured, and it must fit the window unless `mayScroll`.
({ within, required = [], leastTarget = 0, mayScroll = !leastTarget }) => {
  const BOXES = ".die, .slot, .cell, .counter, .button, .reactions button, summary, .tip button, .dismiss, .lead svg, .tool";
  const HOMES = "th, td, .plaque, .tip, .toast, .button, .result, .sheet, .on-felt, .entry, .row, .site-header, .places a";
  const TARGETS = "button, summary, a.button";
  const root = document.querySelector(within);
  const result = root.querySelector("[data-result]");
  const isOver = result && root.querySelector("#card").offsetTop > result.offsetTop; // and has pushed the card down
  const faults = [];
  const nameOf = (each) => each.id || `${each.className || each.tagName} "${each.textContent.trim().replace(/\s+/g, " ").slice(0, 20)}"`;
  const shows = (each) => each.checkVisibility({ visibilityProperty: true }) && !isForScreenReaders(each);
  const isForScreenReaders = (each) =>
    each && (getComputedStyle(each).clipPath !== "none" || isForScreenReaders(each.parentElement));
  // A page scrolls under what is fixed, such as the bar of places, so only things on the same layer can overlap.
  const layerOf = (each) =>
    each && (/fixed|sticky/.test(getComputedStyle(each).position) && !leastTarget ? each : layerOf(each.parentElement));
  const overlap = (a, b) =>
    Math.min(Math.min(a.right, b.right) - Math.max(a.left, b.left), Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
  const isInside = (a, b) => a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1;

  scrollTo(0, 0);
  const boxes = [...root.querySelectorAll(BOXES)].filter((each) => shows(each) && !each.closest(".grid-frame"));
  const things = boxes.map((each) => [each, each.getBoundingClientRect()]);
  for (const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const [words, holder, range] = [walker.currentNode, walker.currentNode.parentElement, new Range()];
    if (!words.data.trim() || !shows(holder)) continue;
    const size = Number.parseFloat(getComputedStyle(holder).fontSize);
    if (size < 11.99) faults.push(`${nameOf(holder)} has text under 12 px`);
    range.selectNode(words);
    for (let { left, right, top, bottom, height } of range.getClientRects()) {
      [top, bottom] = [top + height / 5, bottom - height / 5]; // a line is taller than its letters
      for (let around = holder; around !== root; around = around.parentElement) {
        const { overflowX } = getComputedStyle(around);
        if (overflowX === "visible") continue;
        const edge = around.getBoundingClientRect();
        const isCut = overflowX !== "auto" && (right > edge.right + 1 || bottom > edge.bottom);
        // Only a name may be cut short, and what repeats one.
        if (isCut && !holder.closest("[translate=no], .caption, .toast[data-notice]")) faults.push(`${nameOf(holder)} is cut`);
        if (isCut && holder.matches(".name") && edge.width < 2 * size) faults.push(`${nameOf(holder)} is cut to nothing`);
        [right, bottom] = [Math.min(right, edge.right), Math.min(bottom, edge.bottom)];
      }
      const [line, home] = [{ left, right, top, bottom }, holder.closest(`${HOMES}, dialog`)];
      if (right <= left || bottom <= top) continue;
      if (home && !home.matches("dialog") && !isInside(line, home.getBoundingClientRect())) faults.push(`${nameOf(holder)} spills`);
      things.push([holder, line]);
    }
  }
  for (const toast of [...root.querySelectorAll(".toast, .banner, .tip, .invitation")].filter(shows))
    things.push([toast, toast.getBoundingClientRect()]);

  const view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const layers = things.map(([each]) => layerOf(each));
  things.forEach(([one, box], index) => {
    // Once the duel is over, all but the verdict and the next step may be a scroll away.
    const mayBeBelow = mayScroll || (isOver && !one.closest("#verdict, .standings, .primary"));
    const room = mayBeBelow ? { ...view, top: -Infinity, bottom: Infinity } : view;
    if (!isInside(box, room)) faults.push(`${nameOf(one)} is out of view`);
    for (let next = index + 1; next < things.length; next++) {
      const [other, otherBox] = things[next];
      if (overlap(box, otherBox) < 1 || layers[index] !== layers[next] || one.contains(other) || other.contains(one)) continue;
      if (!(one.matches(".slot") && other.matches("[data-kept=true]"))) faults.push(`${nameOf(one)} overlaps ${nameOf(other)}`);
    }
  });
  for (const target of leastTarget ? [...root.querySelectorAll(TARGETS)].filter(shows) : []) {
    const least = target.matches(".cell, .die, [data-action]") && !isOver ? leastTarget : 28;
    const { width, height } = target.getBoundingClientRect();
    if (Math.min(width, height) < least - 0.5) faults.push(`${nameOf(target)} is under ${least} px`);
  }
  for (const selector of required)
    if (![...document.querySelectorAll(selector)].some(shows)) faults.push(`${selector} is not showing`);
  const { scrollWidth, scrollHeight } = document.documentElement;
  if (scrollWidth > innerWidth || root.scrollWidth > root.clientWidth + 1) faults.push("the page scrolls sideways");
  if (scrollHeight > innerHeight && !isOver && !mayScroll) faults.push("the page scrolls");
  return [...new Set(faults)];
};
