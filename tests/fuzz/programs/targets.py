"""The ways in which a batch is built: system, instruction set, compiler and optimisation."""

from dataclasses import dataclass, replace
from random import Random

# For each system: its GCC, what that needs to link, clang's name for it, and its libc's headers.
SYSTEMS = {
    "armel": (
        "arm-linux-gnueabi-gcc",
        "-static",
        "arm-linux-gnueabi",
        "/usr/arm-linux-gnueabi/include",
    ),
    "armhf": (
        "arm-linux-gnueabihf-gcc",
        "-static",
        "arm-linux-gnueabihf",
        "/usr/arm-linux-gnueabihf/include",
    ),
    "bare": ("arm-none-eabi-gcc", "--specs=rdimon.specs", "arm-none-eabi", "/usr/include/newlib"),
}
MACHINES = (
    ("armel", "a32"),
    ("armel", "thumb1"),
    ("armhf", "a32"),
    ("armhf", "thumb2"),
    ("armhf", "thumb2"),
    ("bare", "a32"),
    ("bare", "thumb1"),
    ("bare", "thumb2"),
)
LEVELS = ("-O0", "-O1", "-O2", "-O2", "-O2 -funroll-loops", "-O3", "-Os")


@dataclass(frozen=True)
class Target:
    system: str
    isa: str
    compiler: str
    level: str
    pie: bool
    fpu: str  # as -mfpu takes it, or empty

    def __str__(self) -> str:
        machine = f"{self.system}{' PIE' * self.pie} {self.isa} {self.fpu or 'soft-float'}"
        return f"{machine} {self.compiler} {self.level}"

    @property
    def armv7(self) -> bool:
        return self.system == "armhf" or self.isa == "thumb2"

    @property
    def machine_flags(self) -> list[str]:
        flags = ["-mcpu=cortex-a7" if self.armv7 else "-mcpu=arm926ej-s"]
        abi = "hard" if self.system == "armhf" else "softfp"
        flags += [f"-mfpu={self.fpu}", f"-mfloat-abi={abi}"] if self.fpu else ["-mfloat-abi=soft"]
        return [
            *flags,
            "-marm" if self.isa == "a32" else "-mthumb",
            "-fPIE" if self.pie else "-fno-PIE",
        ]

    @property
    def compile_command(self) -> list[str]:
        gcc, _, triple, headers = SYSTEMS[self.system]
        clang = ["clang", f"--target={triple}", "-nostdlibinc", "-isystem", headers]
        flags = [*self.level.split(), "-fno-strict-aliasing", "-fno-math-errno", "-w", "-c"]
        flags += self.machine_flags
        return [gcc, *flags] if self.compiler == "gcc" else [*clang, *flags]

    @property
    def link_command(self) -> list[str]:
        gcc, flag, _, _ = SYSTEMS[self.system]
        return [
            gcc,
            "-O2",
            "-fno-strict-aliasing",
            *self.machine_flags,
            "-pie" if self.pie else flag,
        ]

    @property
    def emulator(self) -> list[str]:
        return ["qemu-arm", "-L", f"/usr/{SYSTEMS[self.system][2]}"] if self.pie else ["qemu-arm"]


def random_target(random: Random) -> Target:
    system, isa = random.choice(MACHINES)
    pie = system != "bare" and random.random() < 0.2
    fpu = "vfpv3-d16" if system == "armhf" else ""
    return Target(system, isa, random.choice(("gcc", "clang")), random.choice(LEVELS), pie, fpu)


def with_random_fpu(target: Target, random: Random, is_needed: bool) -> Target:
    """VFPv4 has fused operations, and 32 doubles."""
    if is_needed and not target.armv7:
        target = replace(target, system="armhf", isa=random.choice(("a32", "thumb2")))
    if not target.armv7:
        return target
    return replace(target, fpu=random.choice(("vfpv3-d16", "vfpv4")))
