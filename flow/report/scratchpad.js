// The scratchpad's map, from spm/placement.json.

const MOST_UNITS_LISTED = 200;
const PLACE_COLOURS = { pinned: hue(0), paged: hue(1), stack: hue(2), other: "var(--software)" };

// In the window's own order. Each pinned unit is a part of its own.
function windowParts(placement, size) {
  const pinned = placement.units.filter((unit) => unit.place === "pinned");
  const known = placement.stack_bytes + placement.buffer_bytes + sum(pinned, (unit) => unit.bytes);
  return [
    { text: "stack", amount: placement.stack_bytes, colour: PLACE_COLOURS.stack },
    { text: "pinned code", amount: sum(pinned, (unit) => unit.bytes), colour: PLACE_COLOURS.pinned, units: pinned },
    { text: "added code", amount: placement.used_bytes - known, colour: PLACE_COLOURS.other },
    { text: "execution buffer", amount: placement.buffer_bytes, colour: PLACE_COLOURS.paged },
    { text: "free", amount: size - Math.max(placement.used_bytes, known), colour: "var(--rule)" },
  ];
}

// With an MMU nothing has a fixed place, so the map is of all that takes turns in the scratchpad.
function pagedParts(placement) {
  const paged = placement.units.filter((unit) => unit.place === "paged");
  return [
    { text: "paged stack", amount: placement.stack_bytes, colour: PLACE_COLOURS.stack },
    { text: "paged code", amount: sum(paged, (unit) => unit.bytes), colour: PLACE_COLOURS.paged, units: paged },
  ];
}

function drawScratchpad({ scratchpad: placement, platform }) {
  const size = platform.scratchpad_bytes;
  const isMmu = placement.mode === "mmu";
  const parts = (isMmu ? pagedParts(placement) : windowParts(placement, size)).filter((part) => part.amount > 0);
  const pieces = parts.flatMap((part) =>
    part.units?.map((unit) => ({ text: unit.name ?? unit.address, amount: unit.bytes, colour: part.colour })) ?? part);
  const fetches = sum([...placement.units, ...placement.unmovable], (unit) => unit.fetches);
  const hottest = (units) => [...units].sort((a, b) => b.fetches - a.fetches).slice(0, MOST_UNITS_LISTED);
  const places = [...new Set(placement.units.map((unit) => unit.place))].map((name) => {
    const units = placement.units.filter((unit) => unit.place === name);
    return [name, grouped(units.length), grouped(sum(units, (unit) => unit.bytes)), share(sum(units, (unit) => unit.fetches), fetches)];
  });
  return [
    note(`${counted(size, "byte")} in mode ${placement.mode}`, isMmu ? ", in which these pages take turns." : "."),
    bar(pieces, sum(parts, (part) => part.amount)), legend(parts, (part) => counted(part.amount, "byte")),
    html("div", { class: "columns" },
      html("div", {}, html("h3", {}, "The hottest code"),
        table(["Unit", "Place", ">Bytes", ">Fetches"], hottest(placement.units).map((unit) =>
          [place(unit), unit.place, grouped(unit.bytes), share(unit.fetches, fetches)]))),
      html("div", {}, html("h3", {}, "All code that ran"), table(["Place", ">Units", ">Bytes", ">Fetches"], places),
        placement.unmovable.length > 0 && [html("h3", {}, "Code that cannot move"),
          table(["At", "Why", ">Fetches"], hottest(placement.unmovable).map((stay) =>
            [place(stay), stay.reason, share(stay.fetches, fetches)]))])),
  ];
}
