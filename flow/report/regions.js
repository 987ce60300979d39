// The table of regions, and one region in full. The page's fragment says which: #0x8400.

const isVealBundle = (data) => data.manifest.target === "veal";
const spentIn = (counters) => counters.hardware_cycles + counters.overhead_cycles;

function regionLink(region, text) {
  return html("a", { href: `#${plainAddress(region.entry)}` }, text);
}

function drawArea(data) {
  const { platform, synthesis, manifest } = data;
  const total = (key) => sum(manifest.regions, (region) => region[key]);
  return note(
    isVealBundle(data)
      ? "The loops share one accelerator, and take no area of their own. "
      : `The regions take an estimated ${grouped(total("luts"))} of the fabric's ${grouped(platform.luts)} LUTs, ` +
          `and ${grouped(total("multipliers"))} of its ${grouped(platform.multipliers)} multipliers. `,
    synthesis?.luts >= 0
      ? `Yosys counts ${counted(synthesis.luts, "LUT")}, ${counted(synthesis.flip_flops, "flip-flop")} and ` +
          `${counted(synthesis.multipliers, "multiplier")} for the whole accelerator.`
      : "After binhls synth, the report also gives Yosys's count.",
  );
}

function drawRegionTable(data) {
  const isVeal = isVealBundle(data);
  const measured = (counters) => ({
    ">Offloads": `${grouped(counters.offloads)} of ${grouped(counters.entries)}`,
    ">Cycles": grouped(spentIn(counters)),
    ">Share of the run": share(spentIn(counters), data.run.cycles),
    ...(!isVeal && {
      ">Times its bound":
        counters.bound_cycles > 0 && (spentIn(counters) / counters.bound_cycles).toFixed(2),
    }),
  });
  const rows = data.manifest.regions.map((region, index) => ({
    Region: [
      regionLink(region, code(plainAddress(region.entry), " ", region.name)),
      " ",
      soft(region.source),
    ],
    [isVeal ? ">Phases" : ">Loops"]: region.loops.length,
    ...(data.run && measured(data.run.regions[index])),
    ...(!isVeal && { ">Estimated LUTs": grouped(region.luts), ">Multipliers": region.multipliers }),
  }));
  return table(Object.keys(rows[0]), rows.map(Object.values));
}

function drawLimits(region, counters, isVeal) {
  const parts = counters?.account.length > 0 && accountParts(counters.account);
  return [
    parts && [
      bar(parts, spentIn(counters)),
      legend(parts, (part) => percent(part.amount, spentIn(counters))),
    ],
    counters && html("p", { class: "advice" }, adviceForRun(counters, isVeal)),
    region.loops.length > 0 &&
      table(
        ["Loop", ">Interval", ">Depth", "Limited by", "What would help"],
        region.loops.map((loop) => [
          code(plainAddress(loop.header)),
          loop.unrolled
            ? `${loop.initiation_interval} for ${loop.unrolled} iterations`
            : loop.initiation_interval,
          loop.depth,
          loop.limit,
          adviceForLimit(loop.limit, isVeal),
        ]),
      ),
  ];
}

function drawClusters({ clusters, edges }) {
  if (!clusters.length) return null;
  const switches = edges.map((edge) => `${edge.name} (switch #${edge.bit})`).join(", ");
  return [
    html("h3", {}, "Memory clusters"),
    html(
      "div",
      { class: "legend scrolls" },
      clusters.map(({ name, description }) =>
        html("span", {}, swatch(clusterColour(name)), name, " ", soft(description)),
      ),
    ),
    html(
      "p",
      {},
      "Token edges that the dependence test switches: ",
      switches ? code(switches) : "none",
    ),
  ];
}

function showRegion(data, index, holder) {
  const region = data.manifest.regions[index];
  const files = data.regions[index];
  const isVeal = isVealBundle(data);
  const bench = new Bench(files.listing, readBlocks(files, data.operators, isVeal), isVeal);
  fill(holder, {}, [
    html("h2", {}, `Region ${files.address} `, region.name, " ", soft(region.source)),
    !isVeal &&
      note(
        `It takes an estimated ${counted(region.luts, "LUT")} and ${counted(region.multipliers, "multiplier")}, `,
        `and has ${counted(region.exits.length, "exit")}.`,
      ),
    drawLimits(region, data.run?.regions[index], isVeal),
    bench.elements,
    drawClusters(region),
  ]);
  bench.open(files.address);
}

// Without a fragment, it is the region that takes the most cycles.
function followFragment(data, holder, rows) {
  const named = () => data.regions.findIndex((region) => `#${region.address}` === location.hash);
  const show = (index) => {
    rows.forEach((row, each) => row.classList.toggle("current", each === index));
    holder.replaceChildren();
    guarded(holder, () => showRegion(data, index, holder));
  };
  const follow = () => {
    if (named() < 0) return;
    show(named());
    holder.scrollIntoView();
  };
  addEventListener("hashchange", follow);
  const cycles = data.run?.regions.map(spentIn) ?? [0];
  if (named() < 0) show(cycles.indexOf(Math.max(...cycles)));
  follow();
}
