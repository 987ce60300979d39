// The scratchpad's map, from spm/placement.json.

const MOST_UNITS_LISTED = 200;
const PLACE_COLOURS = { pinned: hue(0), paged: hue(1), stack: hue(2) };

// In the window's own order.
function windowParts({ units, used_bytes: used, stack_bytes: stack, buffer_bytes: buffer }, size) {
  const pinned = units.filter((unit) => unit.place === "pinned");
  const codeBytes = used - stack - buffer;
  const pinnedBytes = sum(pinned, (unit) => unit.bytes);
  return [
    { text: "stack", amount: stack, colour: PLACE_COLOURS.stack },
    { text: "pinned code", amount: pinnedBytes, colour: PLACE_COLOURS.pinned, units: pinned },
    {
      text: buffer ? "the manager and jumps" : "jumps",
      amount: codeBytes - pinnedBytes,
      colour: "var(--software)",
    },
    { text: "execution buffer", amount: buffer, colour: PLACE_COLOURS.paged },
    { text: "free", amount: size - used, colour: "var(--rule)" },
  ];
}

function piecesOf(part) {
  if (!part.units?.length) return part;
  return part.units.map((unit) => ({
    text: unit.name ?? unit.address,
    amount: unit.bytes,
    colour: part.colour,
  }));
}

// With an MMU nothing has a fixed place, so the map is of all that takes turns in the scratchpad.
function pagedParts(placement) {
  const paged = placement.units.filter((unit) => unit.place === "paged");
  return [
    { text: "paged stack", amount: placement.stack_bytes, colour: PLACE_COLOURS.stack },
    {
      text: "paged code",
      amount: sum(paged, (unit) => unit.bytes),
      colour: PLACE_COLOURS.paged,
      units: paged,
    },
  ];
}

function drawScratchpad({ scratchpad: placement, platform }) {
  const size = platform.scratchpad_bytes;
  const isMmu = placement.mode === "mmu";
  const parts = (isMmu ? pagedParts(placement) : windowParts(placement, size)).filter(
    (part) => part.amount > 0,
  );
  const fetches = sum([...placement.units, ...placement.unmovable], (unit) => unit.fetches);
  const hottest = (units) =>
    [...units].sort((a, b) => b.fetches - a.fetches).slice(0, MOST_UNITS_LISTED);
  const places = [...new Set(placement.units.map((unit) => unit.place))].map((name) => {
    const units = placement.units.filter((unit) => unit.place === name);
    return [
      name,
      grouped(units.length),
      grouped(sum(units, (unit) => unit.bytes)),
      share(
        sum(units, (unit) => unit.fetches),
        fetches,
      ),
    ];
  });
  return [
    note(
      `${counted(size, "byte")} in mode ${placement.mode}`,
      isMmu ? ", in which these pages take turns." : ".",
      " The sizes of code are estimates.",
    ),
    bar(
      parts.flatMap(piecesOf),
      sum(parts, (part) => part.amount),
    ),
    legend(parts, (part) => counted(part.amount, "byte")),
    html(
      "div",
      { class: "columns" },
      html(
        "div",
        {},
        html("h3", {}, "The hottest code"),
        table(
          ["Unit", "Place", ">Bytes", ">Fetches"],
          hottest(placement.units).map((unit) => [
            place(unit),
            unit.place,
            grouped(unit.bytes),
            share(unit.fetches, fetches),
          ]),
        ),
      ),
      html(
        "div",
        {},
        html("h3", {}, "All code that ran"),
        table(["Place", ">Units", ">Bytes", ">Fetches"], places),
        placement.unmovable.length > 0 && [
          html("h3", {}, "Code that cannot move"),
          table(
            ["At", "Why", ">Fetches"],
            hottest(placement.unmovable).map((stay) => [
              place(stay),
              stay.reason,
              share(stay.fetches, fetches),
            ]),
          ),
        ],
      ),
    ),
  ];
}
