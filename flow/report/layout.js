// Lays out a block in layers, after Sugiyama: values flow downwards, and each node moves towards
// its neighbours. Long edges get no nodes of their own, which keeps a large graph quick to draw.

const NODE_HEIGHT = 22,
  LAYER_PITCH = 46,
  NODE_GAP = 14,
  CHARACTER_WIDTH = 7.3,
  MARGIN = 30;
const SWEEPS = 6;
const INWARDS = 0.93; // without which a long chain would drift to one side

// Every node comes after all those above it.
function topologicalOrder(nodes) {
  const waiting = new Map(nodes.map((node) => [node, node.above.length]));
  const order = nodes.filter((node) => !node.above.length);
  for (const node of order)
    for (const user of node.below) {
      waiting.set(user, waiting.get(user) - 1);
      if (!waiting.get(user)) order.push(user);
    }
  return order;
}

// As early as possible, and then down to the first user wherever that shortens the edges.
function assignLayers(nodes) {
  const order = topologicalOrder(nodes);
  for (const node of order) node.layer = greatest(node.above, (operand) => operand.layer + 1);
  for (const node of order.reverse())
    if (node.below.length && node.below.length >= node.above.length)
      node.layer = node.below.reduce((first, user) => Math.min(first, user.layer), Infinity) - 1;
  const layers = [];
  for (const node of nodes) (layers[node.layer] ??= []).push(node);
  return layers.filter(Boolean);
}

// Nodes that would overlap form a run, which settles where its members are best off on average.
function spread(layer) {
  const runs = [];
  const left = (run) => run.pull / run.nodes.length;
  for (const node of layer.sort((a, b) => a.x - b.x)) {
    let run = { nodes: [node], width: node.width + NODE_GAP, pull: node.x - node.width / 2 };
    while (runs.length && left(runs.at(-1)) + runs.at(-1).width > left(run)) {
      const before = runs.pop();
      before.pull += run.pull - run.nodes.length * before.width;
      before.width += run.width;
      before.nodes.push(...run.nodes);
      run = before;
    }
    runs.push(run);
  }
  for (const run of runs) {
    let x = left(run);
    for (const node of run.nodes) {
      node.x = x + node.width / 2;
      x += node.width + NODE_GAP;
    }
  }
}

function sweep(layers, neighboursOf) {
  for (const layer of layers) {
    for (const node of layer) {
      const neighbours = neighboursOf(node);
      if (neighbours.length)
        node.x = (INWARDS * sum(neighbours, (other) => other.x)) / neighbours.length;
    }
    spread(layer);
  }
}

// Gives each node the x and y of its centre, and its width. Returns the size of the whole.
function layOut({ nodes, edges }, labelOf) {
  for (const node of nodes)
    Object.assign(node, {
      above: [],
      below: [],
      layer: 0,
      x: 0,
      width: labelOf(node).length * CHARACTER_WIDTH + 16,
    });
  for (const { from, to } of edges.filter((edge) => !edge.isCarried)) {
    from.below.push(to);
    to.above.push(from);
  }
  const layers = assignLayers(nodes);
  for (let round = 0; round < SWEEPS; round++) {
    sweep(layers, (node) => node.above);
    sweep([...layers].reverse(), (node) =>
      round < SWEEPS - 1 ? node.below : [...node.above, ...node.below],
    );
  }
  const shift = MARGIN + greatest(nodes, (node) => node.width / 2 - node.x);
  layers.forEach((layer, index) => {
    for (const node of layer)
      Object.assign(node, { x: node.x + shift, y: MARGIN + index * LAYER_PITCH });
  });
  return {
    width: greatest(nodes, (node) => node.x + node.width / 2) + MARGIN,
    height: greatest(nodes, (node) => node.y) + MARGIN,
  };
}
