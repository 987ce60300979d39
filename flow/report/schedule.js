// Draws one block's schedule: a circuit's pipeline step by step, or the loop accelerator's modulo
// reservation table, whose rows are the cycles of one interval.

const UNIT_ORDER = [
  "port",
  "load",
  "multipliers",
  "divider",
  "floating",
  "CCA",
  "integer",
  "float",
  "logic",
  "decision",
  "store",
];

function compareUnits(first, second) {
  const [a, b] = [first, second].map((unit) => unit.split(" "));
  return UNIT_ORDER.indexOf(a[0]) - UNIT_ORDER.indexOf(b[0]) || Number(a[1]) - Number(b[1]);
}

function drawChip(node, remark, onPick) {
  return (node.chip = html(
    "button",
    {
      class: "chip",
      title: node.text,
      "data-address": node.address,
      onclick: () => onPick(node),
      style: node.cluster && { "--colour": clusterColour(node.cluster) },
    },
    nodeLabel(node),
    remark && soft(` ${remark}`),
  ));
}

function describePace({ interval, depth }, isVeal) {
  const pace = `An iteration starts every ${interval === 1 ? "step" : `${interval} steps`} and takes up to ${grouped(depth)}. `;
  if (isVeal)
    return `${pace}Operations that share a cell run on a CCA as one. Idle units are not shown.`;
  return `${interval ? pace : `The block takes up to ${counted(depth, "step")}. `}An arrow names the step in which a result appears.`;
}

function drawSchedule(block, isVeal, onPick) {
  const heading = html(
    "h3",
    {},
    isVeal ? "Reservation table" : "Pipeline schedule",
    " ",
    soft(block.title),
  );
  if (block.depth === undefined)
    return [
      heading,
      note("This bundle holds no schedule. Translate the program again to see one."),
    ];
  const nodes = block.nodes.filter((node) => node.unit);
  const units = [...new Set(nodes.map((node) => node.unit))].sort(compareUnits);
  const rowOf = (node) => (isVeal ? node.start % block.interval : node.start);
  const remarkOn = (node) =>
    isVeal
      ? `stage ${Math.floor(node.start / block.interval)}`
      : node.ready > node.start && `→${node.ready}`;

  const count = isVeal ? block.interval : Math.max(block.depth, greatest(nodes, rowOf) + 1);
  const cells = Array.from({ length: count }, () => units.map(() => []));
  for (const node of nodes)
    cells[rowOf(node)][units.indexOf(node.unit)].push(drawChip(node, remarkOn(node), onPick));
  const rows = cells.map((row, index) => [index, ...row]);
  const grid = table([isVeal ? ">cycle" : ">step", ...units], rows);
  grid.classList.add("schedule", isVeal ? "reservations" : "pipeline");
  return [heading, note(describePace(block, isVeal)), grid];
}
