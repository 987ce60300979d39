// Draws one block's dataflow graph.

const CROWDED_NODES = 150,
  BOW = 70;

const clusterColour = (name) => name && hue(Number(name.slice(1)) + 1);
const nodeLabel = (node) => (node.cluster ? `${node.label} · ${node.cluster}` : node.label);

// A carried edge swings out to the right, so that it stands apart from the way down. One that
// drops straight past other layers bows to the left, or it would hide behind their nodes.
function edgePath({ from, to, isCarried }) {
  if (isCarried) {
    const [start, end] = [from, to].map((node) => node.x + node.width / 2);
    const side = Math.max(start, end) + MARGIN;
    return `M${start},${from.y + 4} C${side},${from.y + 18} ${side},${to.y - 18} ${end},${to.y - 4}`;
  }
  const [top, bottom] = [from.y + NODE_HEIGHT / 2, to.y - NODE_HEIGHT / 2];
  const middle = (top + bottom) / 2;
  const bow = bottom - top > LAYER_PITCH ? Math.max(BOW - Math.abs(to.x - from.x), 0) : 0;
  const [early, late] = bow ? [top + LAYER_PITCH / 2, bottom - LAYER_PITCH / 2] : [middle, middle];
  return `M${from.x},${top} C${from.x - bow},${early} ${to.x - bow},${late} ${to.x},${bottom}`;
}

function drawEdge(edge) {
  const isSwitched = edge.kind === "token" && edge.from.label.startsWith("switch");
  const classes = ["edge", edge.kind, edge.isCarried && "carried", isSwitched && "switched"];
  return (edge.element = svg("path", {
    class: classes.filter(Boolean).join(" "),
    d: edgePath(edge),
  }));
}

function drawNode(node, onPick) {
  return (node.element = svg(
    "g",
    {
      class: `node ${node.kind}`,
      transform: `translate(${node.x},${node.y})`,
      "data-address": node.address,
      style: node.cluster && { "--colour": clusterColour(node.cluster) },
      onclick: () => onPick(node),
    },
    svg("title", {}, node.text),
    svg("rect", {
      x: -node.width / 2,
      y: -NODE_HEIGHT / 2,
      width: node.width,
      height: NODE_HEIGHT,
      rx: node.kind === "access" ? 2 : NODE_HEIGHT / 2,
    }),
    svg("text", {}, nodeLabel(node)),
  ));
}

// Returns {element, width, height}. Each node and edge keeps its own `element`.
function drawGraph(block, onPick) {
  const size = layOut(block, nodeLabel);
  const element = svg(
    "svg",
    {
      viewBox: `0 0 ${size.width} ${size.height}`,
      class: block.nodes.length > CROWDED_NODES ? "crowded" : undefined,
    },
    block.edges.map(drawEdge),
    block.nodes.map((node) => drawNode(node, onPick)),
  );
  return { element, ...size };
}

function drawEdgeLegend() {
  const kinds = [
    ["data", "value"],
    ["predicate", "predicate"],
    ["carried", "to the next iteration"],
    ["token", "token"],
    ["token switched", "switchable token"],
  ];
  return html(
    "div",
    { class: "legend" },
    kinds.map(([kind, text]) =>
      html(
        "span",
        {},
        svg("svg", { class: "sample" }, svg("path", { class: `edge ${kind}`, d: "M0,5 H26" })),
        text,
      ),
    ),
  );
}
