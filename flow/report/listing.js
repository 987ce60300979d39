// Draws a region's instructions in the order of their addresses, under their source lines.

// `present` holds the addresses that have nodes. Returns {element, rows}, the rows by address.
function drawListing(listing, present, onPick) {
  const rows = new Map();
  const element = html("div", { class: "pane listing code" });
  let last = {};
  for (const [address, instruction] of Object.entries(listing).sort(
    ([a], [b]) => Number(a) - Number(b),
  )) {
    if (instruction.function && instruction.function !== last.function)
      element.append(html("div", { class: "function" }, instruction.function));
    if (instruction.place && instruction.place !== last.place)
      element.append(
        html("div", { class: "source" }, soft(instruction.place), "  ", instruction.source),
      );
    last = instruction;
    const row = html(
      "button",
      {
        class: present.has(address) ? "instruction" : "instruction absent",
        "data-address": address,
        onclick: () => onPick(address),
      },
      soft(address.slice(2).padStart(6)),
      "  ",
      instruction.text,
    );
    rows.set(address, row);
    element.append(row);
  }
  return { element, rows };
}
