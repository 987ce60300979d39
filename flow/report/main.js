// Puts the page together, once all the other files of the script have been read.

// A bundle's files are not checked for sense, so one that is damaged costs only its own section.
function guarded(holder, draw) {
  try {
    draw();
  } catch (error) {
    holder.append(
      html(
        "p",
        { class: "warning damaged" },
        `This part of the bundle cannot be shown (${error}).`,
      ),
    );
  }
}

function drawPage(data, main) {
  const navigation = html("nav");
  const section = (id, title, draw) => {
    const holder = main.appendChild(html("section", { id }, title && html("h2", {}, title)));
    if (title) navigation.append(html("a", { href: `#${id}` }, title));
    guarded(holder, () => fill(holder, {}, [draw(data)]));
    return holder;
  };
  const hasRegions = data.regions?.length > 0;
  const target =
    hasRegions &&
    (isVealBundle(data)
      ? ", with the loop accelerator"
      : `, with ${counted(data.regions.length, "circuit")}`);
  document.title = `${data.name}: binhls report`;
  fill(main, {}, [
    html(
      "header",
      {},
      html("h1", {}, data.name),
      soft("binhls report for platform ", data.platform.name, target),
      navigation,
    ),
    data.warnings.map((text) => html("p", { class: "warning" }, text)),
    !data.profile && note("The program was not run, so there is no profile and no speedup."),
  ]);
  if (data.run) section("speedup", null, drawSpeedup);
  if (data.profile) section("profile", "Profile", drawProfile);
  if (hasRegions) {
    const rows = section("regions", "Regions", () => [
      drawRegionTable(data),
      drawArea(data),
    ]).querySelectorAll("tbody tr");
    followFragment(
      data,
      section("region", null, () => null),
      rows,
    );
  }
  if (notableCandidates(data.manifest).length) section("left-out", "Left out", drawLeftOut);
  if (data.scratchpad) section("scratchpad", "Scratchpad", drawScratchpad);
  if (data.heap) section("heap", "Allocator", drawHeap);
}

addEventListener("DOMContentLoaded", () =>
  drawPage(JSON.parse(document.getElementById("data").textContent), document.querySelector("main")),
);
