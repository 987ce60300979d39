// A region's listing beside the graph of one of its blocks, above that block's schedule. What is
// selected in one of the three is marked in all.

const ZOOM_STEP = 1.4,
  LEAST_READABLE_ZOOM = 0.8;

// Scrolls only the pane, and only if the element is out of its sight.
function reveal(element, pane) {
  const [inner, outer] = [element, pane].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top + 24 || inner.bottom > outer.bottom - 16)
    pane.scrollTop += inner.top - outer.top - outer.height / 2;
  if (inner.left < outer.left || inner.left + Math.min(inner.width, 200) > outer.right)
    pane.scrollLeft += inner.left - outer.left - outer.width / 3;
}

class Bench {
  constructor(listing, blocks, isVeal) {
    this.blocks = blocks;
    this.isVeal = isVeal;
    this.address = this.node = null; // what is selected
    const present = new Set(
      blocks.flatMap((block) => block.nodes.map((node) => node.address)).filter(Boolean),
    );
    this.hasOrigins = present.size > 0;
    this.listing = drawListing(listing, present, (address) => this.select(address, null));
    this.pane = html("div", { class: "pane graph" });
    this.schedule = html("div");
    this.detail = html("p", { class: "detail code", "aria-live": "polite" });
    this.chooser = html(
      "select",
      { "aria-label": "Block", onchange: () => this.show(blocks[this.chooser.selectedIndex]) },
      blocks.map((block) =>
        html(
          "option",
          {},
          `${block.title}: ${counted(block.nodes.length, "node")}`,
          block.interval > 0 && `, interval ${block.interval}`,
        ),
      ),
    );
    const button = (text, title, zoom) =>
      html("button", { title, onclick: () => this.zoomTo(zoom()) }, text);
    this.elements = [
      html(
        "div",
        { class: "bench" },
        html(
          "div",
          {},
          html(
            "div",
            { class: "tools" },
            counted(this.listing.rows.size, "instruction"),
            soft("Select one to mark its nodes"),
          ),
          this.listing.element,
        ),
        html(
          "div",
          {},
          html(
            "div",
            { class: "tools" },
            this.chooser,
            button("−", "Zoom out", () => this.zoom / ZOOM_STEP),
            button("+", "Zoom in", () => this.zoom * ZOOM_STEP),
            button("Fit", "Show the whole graph", () => this.fittingZoom()),
          ),
          this.pane,
          drawEdgeLegend(),
        ),
      ),
      this.detail,
      this.schedule,
    ];
  }

  // Once the elements are in the page: shows the entry, and the block that does the most work.
  open(entry) {
    if (this.listing.rows.has(entry)) reveal(this.listing.rows.get(entry), this.listing.element);
    const work = (block) => block.nodes.length * Math.max(block.weight, 1);
    if (this.blocks.length)
      this.show(this.blocks.reduce((best, block) => (work(block) > work(best) ? block : best)));
  }

  show(block) {
    const pick = (node) => this.select(node.address, node);
    this.block = block;
    this.chooser.selectedIndex = this.blocks.indexOf(block);
    this.graph = drawGraph(block, pick);
    this.pane.replaceChildren(this.graph.element);
    this.schedule.replaceChildren(...drawSchedule(block, this.isVeal, pick));
    this.zoomTo(Math.max(this.fittingZoom(), LEAST_READABLE_ZOOM));
    this.pane.scrollTop = 0;
    const top = block.nodes.find((node) => node.y === MARGIN);
    if (top) reveal(top.element, this.pane);
    this.mark();
  }

  fittingZoom() {
    return Math.min(
      (this.pane.offsetWidth - 2) / this.graph.width,
      (this.pane.offsetHeight - 2) / this.graph.height,
      1.2,
    );
  }

  // Keeps the middle of the pane in its place.
  zoomTo(zoom) {
    const { pane, graph } = this;
    const x = (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth;
    const y = (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight;
    this.zoom = zoom;
    fill(graph.element, { width: graph.width * zoom, height: graph.height * zoom }, []);
    pane.scrollTo(
      x * pane.scrollWidth - pane.clientWidth / 2,
      y * pane.scrollHeight - pane.clientHeight / 2,
    );
  }

  isSelected(node) {
    return node === this.node || (Boolean(this.address) && node.address === this.address);
  }

  selectedIn(block) {
    return block.nodes.filter((node) => this.isSelected(node));
  }

  // Selecting the same again selects nothing. Either argument may be missing.
  select(address, node) {
    const isAgain = address === this.address && node === this.node;
    Object.assign(this, isAgain ? { address: null, node: null } : { address, node });
    const holders = this.blocks.filter((block) => this.selectedIn(block).length);
    if (holders.length && !holders.includes(this.block)) this.show(holders[0]);
    else this.mark();
    this.detail.textContent = isAgain ? "" : this.describe(holders);
  }

  describe(holders) {
    const { node, address } = this;
    if (node) return node.text + (node.unit ? `; step ${node.start}, ${node.unit}` : "");
    if (!this.hasOrigins)
      return "This bundle does not say which nodes an instruction became. Translate the program again.";
    if (!holders.length)
      return `${address} has no node of its own: it was folded away, or shares another's.`;
    const counts = holders.map(
      (block) =>
        `${counted(this.selectedIn(block).length, "node")} in ${block.title.toLowerCase()}`,
    );
    return `${address}: ${counts.join(", ")}`;
  }

  mark() {
    const toggle = (element, isOn) => element?.classList.toggle("selected", isOn);
    for (const [address, row] of this.listing.rows) toggle(row, address === this.address);
    const row = this.listing.rows.get(this.address);
    if (row) reveal(row, this.listing.element);
    if (!this.block) return;
    for (const node of this.block.nodes)
      for (const element of [node.element, node.chip]) toggle(element, this.isSelected(node));
    for (const edge of this.block.edges)
      toggle(edge.element, this.isSelected(edge.from) || this.isSelected(edge.to));
    const selected = this.selectedIn(this.block);
    const focus = selected.includes(this.node)
      ? this.node
      : (selected.find((node) => node.chip) ?? selected[0]);
    if (focus) reveal(focus.element, this.pane);
    if (focus?.chip) reveal(focus.chip, this.schedule.querySelector(".schedule"));
  }
}
