// Reads a region's dataflow.txt or table.txt, and its schedule.json, into blocks: the hyperblocks
// of a circuit, or the phases of a loop table.
//
// A block is {title, nodes, edges, weight, interval, depth}. A node is {id, label, text, kind,
// address}, and with a schedule also {unit, start, ready, cluster}. An edge is {from, to, kind,
// isCarried}, and only carried ones close a cycle.

const TOKEN_OPERATORS = ["combine", "carry", "lag", "switch"];
const EDGE_KINDS = { w: "data", p: "predicate", t: "token" };

function kindOfOperator(operator) {
  if (operator === "load" || operator === "store") return "access";
  if (TOKEN_OPERATORS.includes(operator)) return "token";
  return operator === "mu" ? "mu" : "operation";
}

function addNode(block, node) {
  block.nodes.push(node);
  block.byId.set(node.id, node);
  return node;
}

function newBlock(title) {
  return { title, nodes: [], byId: new Map(), uses: [], weight: 0 };
}

// "%5 = load.2 #-4 %4, 1, ready    ; 8404". A mu's address is only that of its block.
const GRAPH_NODE = /^(%\d+) = ([a-z]+)((?:\.\d+)?(?: #-?\d+)?)(?: ([^;]*[^; ]))? *(?:; (\w+))?$/;

function readGraphNode(block, match, operators) {
  const [, id, operator, suffix, list = "", address] = match;
  const operands = list.split(", ").filter(Boolean);
  const isMu = operator === "mu" || operator === "carry";
  const kinds = operators[operator] ?? "";
  const constants = operands.filter((operand, i) => /^-?\d/.test(operand) && kinds[i] === "w");
  addNode(block, {
    id,
    kind: kindOfOperator(operator),
    address: isMu ? undefined : address && `0x${address}`,
    label: [operator + suffix, ...constants].join(" "),
    text: `${id} = ${operator}${suffix} ${list}`,
  });
  operands.forEach((from, i) => block.uses.push({ from, to: id, kind: EDGE_KINDS[kinds[i]] }));
}

function readBranch(block, match, isLoop) {
  const [text, target, predicate, token, weight] = match;
  const id = `branch ${block.nodes.length}`;
  addNode(block, { id, text, kind: "branch", label: isLoop ? "repeat" : `to block ${target}` });
  block.uses.push(
    { from: predicate, to: id, kind: "predicate" },
    { from: token, to: id, kind: "token" },
  );
  block.weight += Number(weight);
}

// An eta leads back to a mu of its own block, or else out through its branch.
function readEta(block, mu, from) {
  const own = block.byId.get(mu);
  const kind = own?.kind === "token" ? "token" : "data";
  block.uses.push({ from, to: own ? mu : block.nodes.at(-1).id, kind, isCarried: Boolean(own) });
}

function readDataflow(lines, operators) {
  const blocks = [];
  for (const line of lines) {
    const block = blocks.at(-1);
    let match;
    if ((match = /^hyperblock (\d+) at (\w+)/.exec(line)))
      blocks.push(newBlock(`Block ${match[1]}${match[2] === "0x0" ? "" : ` at ${match[2]}`}`));
    else if ((match = GRAPH_NODE.exec(line))) readGraphNode(block, match, operators);
    else if ((match = /^branch (\d+) if (\S+) after (\S+) weight (\d+)/.exec(line)))
      readBranch(block, match, Number(match[1]) === blocks.length - 1);
    else if ((match = /^eta (\S+), (\S+)/.exec(line))) readEta(block, match[1], match[2]);
  }
  return blocks;
}

// "%3 = add %1 previous %3, from word 4"
function readTableNode(block, match) {
  const [text, id, name, rest] = match;
  const isLeaf = /^(constant|invariant)/.test(name);
  addNode(block, {
    id,
    text,
    kind: isLeaf ? "input" : kindOfOperator(name.split(".")[0]),
    label: isLeaf ? rest.replace(/^,? (from )?/, "") || name : name,
  });
  for (const [, previous, from] of rest.matchAll(/(previous )?(%\d+)/g))
    block.uses.push({ from, to: id, kind: "data", isCarried: Boolean(previous) });
}

function readTable(lines) {
  const blocks = [];
  for (const line of lines) {
    const block = blocks.at(-1);
    let match;
    if ((match = /^phase (\d+)/.exec(line))) blocks.push(newBlock(`Phase ${match[1]}`));
    else if ((match = /^(%\d+) = ([^ ,]+)(.*)/.exec(line))) readTableNode(block, match);
    else if ((match = /^order (%\d+) before (%\d+) at distance (\d+)/.exec(line)))
      block.uses.push({ from: match[1], to: match[2], kind: "token", isCarried: match[3] !== "0" });
  }
  return blocks;
}

// A value from another block appears as an input of this one.
function connect(block, blocks) {
  const source = (id) => {
    if (block.byId.has(id)) return block.byId.get(id);
    const { text } = blocks.find((other) => other.byId.has(id)).byId.get(id);
    return addNode(block, { id, text, label: id, kind: "input" });
  };
  block.edges = block.uses
    .filter((use) => use.from.startsWith("%"))
    .map((use) => ({ ...use, from: source(use.from), to: block.byId.get(use.to) }));
}

function applySchedule(block, { interval, depth, operations }) {
  Object.assign(block, { interval, depth });
  for (const operation of operations) {
    const node = block.byId.get(`%${operation.node}`);
    const { unit, start, ready, cluster, address = node.address } = operation;
    Object.assign(node, { unit, start, ready, cluster, address });
  }
}

function readBlocks(region, operators, isVeal) {
  const lines = (region.graph ?? "").split("\n").map((line) => line.trim());
  const blocks = isVeal ? readTable(lines) : readDataflow(lines, operators);
  for (const block of blocks) connect(block, blocks);
  region.schedule?.blocks.forEach((schedule, index) => applySchedule(blocks[index], schedule));
  return blocks;
}
