// What is wrong with the table in this window, as a list of sentences. `required` must all be showing.
({ required, leastTarget }) => {
  const BOXES = ".die, .slot, .cell, .counter, .button, .reactions button, summary, .tip button, .dismiss, .lead svg";
  const TARGETS = "button, summary, a.button";
  const table = document.querySelector("#table");
  const result = table.querySelector("[data-result]");
  const isOver = result && table.querySelector("#card").offsetTop > result.offsetTop; // and has pushed the card down
  const faults = [];
  const nameOf = (each) => each.id || `${each.className || each.tagName} "${each.textContent.trim().slice(0, 20)}"`;
  const shows = (each) => each.checkVisibility({ visibilityProperty: true }) && !isForScreenReaders(each);
  const isForScreenReaders = (each) =>
    each && (getComputedStyle(each).clipPath !== "none" || isForScreenReaders(each.parentElement));
  const overlap = (a, b) =>
    Math.min(Math.min(a.right, b.right) - Math.max(a.left, b.left), Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
  const isInside = (a, b) => a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1;

  const things = [...table.querySelectorAll(BOXES)].filter(shows).map((each) => [each, each.getBoundingClientRect()]);
  for (const walker = document.createTreeWalker(table, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const [words, holder, range] = [walker.currentNode, walker.currentNode.parentElement, new Range()];
    if (!words.data.trim() || !shows(holder)) continue;
    range.selectNode(words);
    for (let { left, right, top, bottom, height } of range.getClientRects()) {
      [top, bottom] = [top + height / 5, bottom - height / 5]; // a line is taller than its letters
      for (let around = holder; around !== table; around = around.parentElement) {
        if (getComputedStyle(around).overflowX === "visible") continue;
        const edge = around.getBoundingClientRect();
        const isCut = right > edge.right + 1 || bottom > edge.bottom;
        // Only a name may be cut short, and what repeats one.
        if (isCut && !holder.closest("[translate=no], .caption, .toast[data-notice]")) faults.push(`${nameOf(holder)} is cut`);
        [right, bottom] = [Math.min(right, edge.right), Math.min(bottom, edge.bottom)];
      }
      const [line, home] = [{ left, right, top, bottom }, holder.closest("th, td, .plaque, .tip, .toast, .button, .result")];
      if (right <= left || bottom <= top) continue;
      if (home && !isInside(line, home.getBoundingClientRect())) faults.push(`${nameOf(holder)} spills`);
      things.push([holder, line]);
    }
  }
  for (const toast of [...table.querySelectorAll(".toast, .banner, .tip, .invitation")].filter(shows))
    things.push([toast, toast.getBoundingClientRect()]);

  const view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  things.forEach(([one, box], index) => {
    // Once the duel is over, all but the verdict and the next step may be a scroll away.
    const mayScroll = isOver && !one.closest("#verdict, .standings, .primary");
    if (!isInside(box, mayScroll ? { ...view, bottom: Infinity } : view)) faults.push(`${nameOf(one)} is out of view`);
    for (const [other, otherBox] of things.slice(index + 1)) {
      const isKept = one.matches(".slot") && other.matches("[data-kept=true]");
      if (isKept || one.contains(other) || other.contains(one) || overlap(box, otherBox) < 1) continue;
      faults.push(`${nameOf(one)} overlaps ${nameOf(other)}`);
    }
  });
  for (const target of [...table.querySelectorAll(TARGETS)].filter(shows)) {
    const least = target.matches(".cell, .die, [data-action]") && !isOver ? leastTarget : 28;
    const { width, height } = target.getBoundingClientRect();
    if (Math.min(width, height) < least - 0.5) faults.push(`${nameOf(target)} is under ${least} px`);
  }
  for (const selector of required)
    if (![...document.querySelectorAll(selector)].some(shows)) faults.push(`${selector} is not showing`);
  const { scrollWidth, scrollHeight } = document.documentElement;
  if (scrollWidth > innerWidth || (scrollHeight > innerHeight && !isOver)) faults.push("the page scrolls");
  return [...new Set(faults)];
};
