// What may help, by the limits and reasons that binhls gives. Each list is of [pattern, advice].

const CIRCUIT_ADVICE = [
  [/^the clock/, "Nothing: an iteration starts in every cycle of the fabric."],
  [/memory accesses on/, "Fewer or wider accesses in an iteration."],
  [/on one divider/, "Fewer divisions, or divisors that the compiler knows."],
  [/shared multiplier/, "More multipliers: --set fabric.multipliers=N, or a larger board."],
  [/floating-point units/, "Units of its own: no --shared-fpu, or a larger fabric under --auto."],
  [
    /^a recurrence/,
    "A shorter chain from one iteration to the next, or a lower --clock, which fits more into a step.",
  ],
  [
    /^memory order/,
    "Addresses that advance by a fixed stride, or data that no iteration passes to the next through memory.",
  ],
];

const VEAL_ADVICE = [
  CIRCUIT_ADVICE[0],
  [/^its schedule or its registers/, "More veal.registers, or other --hints."],
  [/^a recurrence/, "--target circuit, which chains operators within a step."],
  [/^the units and ports/, "A larger geometry; binhls explore shows which resource."],
];

const SEE_LIMITS = "The loops' limits are listed below.";
const ACCOUNT_ADVICE = [
  [/^iterations/, "Only a faster fabric, or fewer iterations, would shorten that."],
  [/^(ports|recurrences|memory_order)/, SEE_LIMITS],
  [/^other_steps/, "Longer inner loops would fill the pipelines less often."],
  [
    /^stalls/,
    "A larger data cache, or data in the order in which it is used, would cut the misses.",
  ],
  [/^entries/, "A region around this one would be entered less often."],
];

const REASON_ADVICE = [
  [/^\[area]/, "A larger fabric: --set fabric.luts=N"],
  [/^\[too-large]/, "Its inner loops"],
  [/^\[(short|cannot-patch)]/, "An enclosing loop"],
  [/^\[indirect-branch]/, "A profile that takes its targets"],
  [/^\[cold]/, "A longer run"],
  [/^\[(nest|no-loop|memory-order)]/, "--target circuit"],
  [/^\[does-not-fit]/, "A larger geometry"],
];

const adviceFrom = (list, text) => list.find(([pattern]) => pattern.test(text ?? ""))?.[1];
const adviceForLimit = (limit, isVeal) => adviceFrom(isVeal ? VEAL_ADVICE : CIRCUIT_ADVICE, limit);
const adviceForReason = (reason) => adviceFrom(REASON_ADVICE, reason);

function adviceForRun(counters, isVeal) {
  if (!counters.entries) return "This run never reached the region.";
  if (!counters.offloads)
    return "Every entry stayed in software: it was too short to pay, or failed the stub's tests.";
  const [largest] = counters.account;
  const declined = counters.entries - counters.offloads;
  return [
    `The largest part is ${largest.text}. `,
    isVeal && largest.key === "other_steps" ? SEE_LIMITS : adviceFrom(ACCOUNT_ADVICE, largest.key),
    declined > 0 &&
      ` ${grouped(declined)} of ${grouped(counters.entries)} entries stayed in software.`,
  ];
}
