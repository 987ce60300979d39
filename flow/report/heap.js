// The evolved allocator and the search's trade-off front, from heap.json.

const PLOT = { width: 640, height: 340, left: 78, right: 24, top: 12, bottom: 44 };

// Round ticks around the values, and where a value lies between the first and the last, from 0 to 1.
function axisFor(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max((most - least) / 5, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(least / step);
  const count = Math.floor(most / step) + 1 - first;
  return {
    ticks: Array.from({ length: count + 1 }, (_, i) => (first + i) * step),
    at: (value) => (value / step - first) / count,
  };
}

function drawFront(points) {
  const across = axisFor(points.map((point) => point.peak_bytes));
  const up = axisFor(points.map((point) => point.accesses));
  const [right, bottom] = [PLOT.width - PLOT.right, PLOT.height - PLOT.bottom];
  const x = (value) => PLOT.left + across.at(value) * (right - PLOT.left);
  const y = (value) => bottom - up.at(value) * (bottom - PLOT.top);
  const label = (text, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, text);
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${PLOT.width} ${PLOT.height}` },
    across.ticks.map((tick) => [
      svg("line", { x1: x(tick), x2: x(tick), y1: PLOT.top, y2: bottom }),
      label(grouped(tick), { x: x(tick), y: bottom + 16 }),
    ]),
    up.ticks.map((tick) => [
      svg("line", { x1: PLOT.left, x2: right, y1: y(tick), y2: y(tick) }),
      label(grouped(tick), { x: PLOT.left - 6, y: y(tick) + 4, "text-anchor": "end" }),
    ]),
    label("peak bytes", { x: (PLOT.left + right) / 2, y: PLOT.height - 6 }),
    label("accesses", { transform: `translate(10,${bottom / 2}) rotate(-90)` }),
    points.map((point) =>
      svg(
        "circle",
        {
          cx: x(point.peak_bytes),
          cy: y(point.accesses),
          r: point.radius,
          style: { "--colour": point.colour },
        },
        svg(
          "title",
          {},
          `${point.allocator}\n${grouped(point.peak_bytes)} bytes, ${grouped(point.accesses)} accesses, ${grouped(point.energy_nj)} nJ`,
        ),
      ),
    ),
  );
}

function drawSearch({ search, allocator }) {
  const groups = [
    {
      text: "on the front",
      colour: hue(0),
      radius: 4.5,
      points: search.front.filter((point) => point.allocator !== allocator),
    },
    {
      text: "built",
      colour: hue(3),
      radius: 7,
      points: search.front.filter((point) => point.allocator === allocator),
    },
    { text: "Kingsley", colour: "var(--software)", radius: 6, points: [search.yardstick] },
  ].filter((group) => group.points.length);
  return html(
    "div",
    {},
    html(
      "h3",
      {},
      "The trade-off front ",
      soft(`of ${counted(search.tried, "allocator")}, replaying the trace`),
    ),
    drawFront(
      groups.flatMap(({ points, colour, radius }) =>
        points.map((point) => ({ ...point, colour, radius })),
      ),
    ),
    legend(groups, () => ""),
  );
}

function drawHeap({ heap }) {
  const measures = [
    ["cycles", "Cycles"],
    ["accesses", "Accesses"],
    ["peak_bytes", "Peak bytes"],
    ["energy_nj", "Energy in nJ, estimated"],
  ];
  return html(
    "div",
    { class: "columns" },
    html(
      "div",
      {},
      html("h3", {}, "Measured on the ARM ", soft(`over ${counted(heap.operations, "operation")}`)),
      table(
        ["", ">The program's own", ">Evolved", ">Ratio"],
        measures.map(([key, text]) => [
          text,
          grouped(heap.original[key]),
          heap.built && grouped(heap.built[key]),
          heap.built && heap.original[key] > 0 && (heap.built[key] / heap.original[key]).toFixed(2),
        ]),
      ),
      heap.rejection && html("p", {}, `The program keeps its own allocator: ${heap.rejection}`),
      heap.allocator && [
        html("h3", {}, "Its layers"),
        heap.allocator.split("; ").map((layer) => html("p", {}, code(layer))),
      ],
    ),
    heap.search && drawSearch(heap),
  );
}
