"""limits.py STASHSIM [WORDS]: input past each limit must be refused, naming the limit, quickly and in little memory."""
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20
MEMORY_CAP = 256_000_000
CPU_SECONDS = 1.0
ROOT = Path(__file__).resolve().parents[2]
VERSION = "stashsim 1\n"
WORLD = VERSION + "item a\nplayer p\ninventory b slots=4 owner=p\n"


@dataclass
class Case:
    name: str
    words: str  # the command line; the input is the file `in.scn`, `in.csv`, `in.so` or the like that it names
    says: str
    contents: Callable[[], str | bytes] = str  # built late, as some are large


def numbered(pattern: str, count: int, separator: str = "") -> str:
    return separator.join(pattern.replace("%", str(number)) for number in range(count))


def scenario(name: str, says: str, contents: Callable[[], str | bytes]) -> Case:
    return Case(name, "run in.scn", says, contents)


def line(name: str, says: str, statement: str) -> Case:
    return scenario(name, says, lambda: WORLD + statement + "\n")


def table(name: str, says: str, contents: Callable[[], str | bytes]) -> Case:
    return Case(name, "items in.json" if "JSON" in name else "items in.csv", says, contents)


def library(member: str, element_type: str, elements: str) -> bytes:
    """A game whose table has that one list."""
    source = f"""#include <stashsim/game.h>
static void never_called(void) {{}}
#define CODE (void *)never_called
static const {element_type} list[] = {{{elements} {{0}}}};
static const stashsim_game game = {{.version = STASHSIM_INTERFACE_VERSION, .name = "large", .{member} = list}};
const stashsim_game *stashsim_game_entry(void) {{ return &game; }}
"""
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch) / "game.so"
        words = [os.environ.get("CC", "cc"), "-shared", "-fPIC", f"-I{ROOT}/sim/include", f"-I{ROOT}/core/include"]
        subprocess.run([*words, "-x", "c", "-", "-o", str(built)], input=source, text=True, check=True)
        return built.read_bytes()


def verbs(elements: str) -> bytes:
    return library("verbs", "stashsim_game_verb", elements)


def traits(count: int, first_type: str = "STASH_TRAIT_FIRST_CUSTOM") -> bytes:
    element = f'{{.name = "t%", .type = {first_type} + %, .places = STASHSIM_ON_ITEMS, .most = 1}},'
    return library("traits", "stashsim_game_trait", numbered(element, count))


def game(name: str, says: str, contents: Callable[[], bytes]) -> Case:
    return Case(f"a game's {name}", "fuzz --seeds 1 --game in.so", says, contents)


def file_cases() -> Iterator[Case]:
    yield scenario("scenario size", "32 MiB", lambda: WORLD + "#\n" * 16 * MIB)
    for words in ("run", "items", "fuzz --world", "fuzz --from", "fuzz --items", "replay", "shrink"):
        yield Case(f"endless file for {words}", f"{words} /dev/zero", "MiB")
    yield Case("endless standard input", "run -", "32 MiB")
    yield Case("endless summary", "merge endless", "64 MiB")
    yield Case("values in a summary", "merge .", "1000000 values", lambda: "[" + "{}," * 10 * MIB + "{}]")
    yield Case("fuzzer input size", "replay in.bin", "MiB", lambda: b"\1" * (32 * MIB + 1))
    yield scenario("line length", "4 MiB", lambda: WORLD + "#" * (4 * MIB + 1))
    yield line("words in a line", "20000", "tags" + " a" * 20000)
    yield line("name length", "128", "item " + "n" * 129)
    yield scenario("name as long as a line", "128", lambda: WORLD + "item " + "n" * (4 * MIB - 9))
    yield scenario("forged bytes", "1 MiB", lambda: WORLD + "p forge packet " + "00" * (MIB + 1))
    yield line("endless import", "not a regular file", "server import b /dev/zero")
    yield line("imported bytes", "1 MiB", "server import b too-large")
    yield line("imports in all", "32 MiB", "server import b mebibyte\n" * 33)


def count_cases() -> Iterator[Case]:
    step = "p move b@0,0 1,0 swap -> success\n"
    yield scenario("steps", "1000000 steps", lambda: WORLD + step * 1_000_001)
    yield scenario("steps in UTF-16", "1000000 steps", lambda: (WORLD + "p use b@0,0\n" * 1_000_001).encode("utf-16"))
    yield line("ticks in a step", "1000000000", "tick 1000000001")
    yield line("ticks in a wait", "1000000000", "wait 99999999s")
    yield scenario("ticks, at the last step", "1000000000", lambda: WORLD + step * 999_998 + "tick 999999999\n" * 2)
    yield scenario("items", "65535", lambda: VERSION + numbered(f"item {'n' * 120}% size=2x2 tags=t%,u%\n", 65536))
    yield scenario("players", "512", lambda: VERSION + numbered("player p%\n", 513))
    yield scenario("inventories", "4096", lambda: VERSION + numbered("inventory b% grid=256x256\n", 4097))
    yield scenario("presets", "4096", lambda: VERSION + numbered("preset b% grid=256x256\n", 4097))
    yield scenario("recipes", "4096", lambda: WORLD + numbered("recipe r% takes=a:1 gives=a:1\n", 4097))
    yield scenario("paths", "4096", lambda: WORLD + numbered("p sort in(b:%)\n", 4096))
    yield line("depth of a path", "8", "p sort " + "in(" * MIB)
    yield scenario("save slots", "4096", lambda: WORLD + numbered("server save b s%\n", 4097))
    yield line("tags in filters", "32", "inventory c slots=1 require=" + numbered("t%", 33, ","))
    yield line("triggers", "32", "triggers " + numbered("t%", 31, " "))
    yield line("incompatible items", "4", numbered("item i%\n", 5) + "item c incompatible=" + numbered("i%", 5, ","))
    yield line("amounts", "4", "server take b" + " a=1" * 5)


def number_cases() -> Iterator[Case]:
    yield line("side of a grid", "32767", "inventory c grid=32768x1")
    yield line("cells of a grid", "65536", "inventory c grid=257x256")
    yield line("side of an item", "32767", "item c size=1x32768")
    yield line("stack", "2147483647", "item c stack=2147483648")
    yield line("weight", "2147483.647", "item c weight=2147483.648")
    yield line("cooldown", "8000000", "item c triggers=tick cooldown=8000001t")
    yield line("stack with a cooldown", "64", "item c stack=65 triggers=tick cooldown=1s")
    yield line("cooldown rate", "1000", "server rate b 1000.001")
    yield line("disabling reason", "7", "server disable b reason=8")
    yield line("tick rate", "1000", "set tick_rate=1001")
    yield line("drops a second", "1000000", "set max_drops_per_second=1000001")
    yield line("coordinate", "1000000000", "p walk 1000000001,0")
    yield line("distance", "1000000000", "set cull_distance=1000000001")
    yield line("lag", "3600s", "net p lag=3601s")


def table_cases() -> Iterator[Case]:
    yield table("CSV size", "32 MiB", lambda: "Name\n" + "\n" * 32 * MIB)
    yield table("CSV rows", "65535", lambda: "Name,Notes\n" + numbered(f"i%,{'n' * 490}\n", 65536))
    yield table("CSV rows, by the million", "65535", lambda: "Name\n" + "a\n" * 15 * MIB)
    yield table("CSV columns", "4096", lambda: "Name," + numbered("c%", 4096, ",") + "\na\n")
    yield table("CSV columns, by the million", "4096", lambda: "Name" + ",c" * 15 * MIB)
    yield table("CSV values", "1500000", lambda: f"Name{numbered(',c%', 99)}\n" + numbered(f"i%{',1' * 99}\n", 15001))
    yield table("CSV heading", "512", lambda: "Name," + "c" * 513 + "\na,1\n")
    yield table("CSV name", "128", lambda: "Name\n" + "n" * 129)
    yield table("CSV name as long as the file", "128", lambda: "Name\n" + "n" * 31 * MIB)
    yield table("CSV tags", "1000", lambda: "Name,Tags\na," + numbered("t%", 1001, ";"))
    yield table("JSON rows", "65535", lambda: "[" + numbered('{"Name":"i%","Weight":1}', 65536, ",") + "]")
    wide_row = '{"Name":"i%"' + numbered(',"c%":1', 20) + "}"
    yield table("JSON rows that are wide", "65535", lambda: "[" + numbered(wide_row, 65536, ",") + "]")
    yield table("JSON rows, by the million", "limit", lambda: "[" + numbered('"i%"', 1_400_000, ",") + "]")
    yield table("JSON rows that are empty", "limit", lambda: "[" + "{}," * 740_000 + '{"Name":"a"}]')
    yield table("JSON rows in a map", "limit", lambda: "{" + numbered('"i%":{}', 740_000, ",") + "}")
    yield table("JSON columns", "4096", lambda: '[{"Name":"a",' + numbered('"c%":1', 4096, ",") + "}]")
    yield table("JSON columns, by the million", "limit", lambda: '[{' + numbered('"c%":"v"', 1_400_000, ",") + "}]")
    yield table("JSON values", "values", lambda: "[" + "1," * 15 * MIB + "1]")
    yield table("JSON nesting", "depth", lambda: "[" * 100_000)


def game_cases() -> Iterator[Case]:
    yield game("verbs", "15 verbs", lambda: verbs(numbered('{.name = "v%", .run = CODE},', 16)))
    yield game("names", "up to 32", lambda: verbs(f'{{.name = "{"n" * 33}", .run = CODE}},'))
    yield game("traits", "32 traits", lambda: traits(33))
    yield game("trait types", "to 253", lambda: traits(1, "254"))
    runtime_type = '{.size = sizeof *list, .name = "r%", .create = CODE, .destroy = CODE, .write = CODE, .read = CODE},'
    yield game("runtime types", "32 runtime types",
               lambda: library("runtime_types", "stash_runtime_type_def", numbered(runtime_type, 33)))
    yield game("invariants", "256 invariants",
               lambda: library("invariants", "stashsim_invariant", numbered('{"i%", CODE},', 257)))
    yield Case("a game's traits on one declaration", "run in.scn --game nine-traits.so", "limit of 8",
               lambda: VERSION + "item a" + numbered(" t%=1", 9) + "\n")


def flag_cases() -> Iterator[Case]:
    for words, says in {
        "fuzz --players 513": "512",
        "fuzz --actions 1000001": "1000000",
        "fuzz --jobs 1025": "1024",
        "fuzz --seed 18446744073709551616": "18446744073709551615",
        "fuzz --seeds 9223372036854775808": "9223372036854775807",
        "fuzz --shard 0/1000001": "1000000",
        "fuzz --time 8761h": "8760h",
        "fuzz --hang-after 25h": "24h",
    }.items():
        yield Case(words, words, says)


def cap_resources() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def check(program: str, case: Case, folder: Path) -> bool:
    words, contents = case.words.split(), case.contents()
    path = folder / next((word for word in words if word.startswith("in.")), "summary.json")
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    with open("/dev/zero", "rb") as endless, subprocess.Popen(
        [program, *words], cwd=folder, stdin=endless, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
        preexec_fn=cap_resources
    ) as process:
        assert process.stderr is not None
        message = process.stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
        _, status, usage = os.wait4(process.pid, 0)
    seconds, status = usage.ru_utime + usage.ru_stime, os.waitstatus_to_exitcode(status)
    held = status == 2 and case.says in message and len(message) < 400 and seconds <= CPU_SECONDS
    verdict = "ok" if held else f"FAILED, status {status}"
    print(f"{verdict} {seconds:4.2f} s  {case.name}: {message[:200]}", flush=True)
    return held


def main() -> int:
    program, wanted = os.path.abspath(sys.argv[1]), " ".join(sys.argv[2:])
    cases = [*file_cases(), *count_cases(), *number_cases(), *table_cases(), *game_cases(), *flag_cases()]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "mebibyte").write_bytes(bytes(MIB))
        (folder / "too-large").write_bytes(bytes(MIB + 1))
        (folder / "nine-traits.so").write_bytes(traits(9))
        (folder / "endless").mkdir()
        (folder / "endless/summary.json").symlink_to("/dev/zero")
        results = [check(program, case, folder) for case in cases if wanted in case.name]
    print(f"{sum(results)} of {len(results)} refused as they should be")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
