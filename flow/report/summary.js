// The whole program: its speedup, its profile, and what stayed in software.

const HARDWARE_ITEMS = [
  "iterations",
  "other_steps",
  "recurrences",
  "stalls",
  "ports",
  "entries",
  "memory_order",
];
const LEAST_SHARE = 0.001;

function accountParts(account) {
  return account.map((item) => ({
    amount: item.cycles,
    text: item.text,
    colour: item.software ? "var(--software)" : hue(Math.max(HARDWARE_ITEMS.indexOf(item.key), 0)),
  }));
}

function drawSpeedup({ profile, run }) {
  const before = run.original_cycles;
  const parts = accountParts(run.account);
  const whole = Math.max(before ?? 0, run.cycles);
  const original = [{ amount: profile.cycles, text: "in software", colour: "var(--software)" }];
  const row = (label, shown, cycles) => [
    soft(label),
    html("div", {}, bar(shown, whole)),
    html("span", {}, counted(cycles, "cycle")),
  ];
  return html(
    "div",
    { class: "headline" },
    html(
      "div",
      {},
      before && [
        html("strong", {}, `${(before / run.cycles).toFixed(2)}×`),
        soft("simulated speedup"),
      ],
    ),
    html(
      "div",
      {},
      html(
        "div",
        { class: "comparison" },
        before && row("before", original, before),
        row("after", parts, run.cycles),
      ),
      legend(parts, (part) => percent(part.amount, run.cycles)),
    ),
  );
}

function loopFate(data, loop) {
  const inside = (range) =>
    Number(range.start) <= Number(loop.address) && Number(loop.address) < Number(range.end);
  const regions = (data.manifest?.regions ?? []).filter((region) => region.code.some(inside));
  if (regions.length)
    return regions.map((region) => [regionLink(region, plainAddress(region.entry)), " "]);
  return soft(loop.refusal ?? (data.regions?.length ? "none" : "translatable"));
}

function drawProfile(data) {
  const { cycles, loops, functions } = data.profile;
  const isWarm = (spent) => spent >= LEAST_SHARE * cycles;
  const fate = data.regions?.length ? "In region" : "Verdict";
  const loopRows = loops
    .filter((loop) => isWarm(loop.cycles))
    .map((loop) => [
      [place(loop), " ", soft(loop.source)],
      share(loop.cycles, cycles),
      (loop.iterations / Math.max(loop.entries, 1)).toFixed(1),
      loopFate(data, loop),
    ]);
  const functionRows = functions
    .filter((each) => isWarm(each.own_cycles))
    .map((each) => [
      place(each),
      share(each.own_cycles, cycles),
      percent(each.cycles, cycles),
      grouped(each.entries),
    ]);
  return [
    note(
      `The original takes ${counted(cycles, "cycle")}. What has under 0.1% of them is not listed.`,
    ),
    html(
      "div",
      { class: "columns" },
      table(["Loop", ">With callees", ">Trips", fate], loopRows),
      table(["Function", ">Own cycles", ">With callees", ">Calls"], functionRows),
    ),
  ];
}

// Without a profile, no candidate has a share.
function notableCandidates(manifest) {
  const candidates = manifest?.left_out ?? [];
  const isProfiled = candidates.some((candidate) => candidate.share > 0);
  return candidates.filter((candidate) => !isProfiled || candidate.share >= LEAST_SHARE);
}

function drawLeftOut({ manifest }) {
  return table(
    ["Candidate", ">Share of the original", "Why", "What may help"],
    notableCandidates(manifest).map((candidate) => [
      place({ address: plainAddress(candidate.address), name: candidate.name }),
      candidate.share > 0 && share(candidate.share, 1),
      candidate.reason,
      adviceForReason(candidate.reason),
    ]),
  );
}
