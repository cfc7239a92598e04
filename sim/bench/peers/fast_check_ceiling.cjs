// Ceiling of fast-check's model-based runner: commands per second when a command
// only moves a count between two integers (no grid, no network, no replication).
const fc = require("fast-check");
let steps = 0;
class Transfer {
  /** @param {number} from @param {number} to @param {number} count */
  constructor(from, to, count) {
    Object.assign(this, { from, to, count });
    // These only tell the type checker of the fields.
    /** @type {number} */ this.from;
    /** @type {number} */ this.to;
    /** @type {number} */ this.count;
  }
  /** @returns {boolean} */
  check() { return true; }
  /** @param {{total: number}} model @param {number[]} real @returns {void} */
  run(model, real) {
    const n = Math.min(this.count, real[this.from]);
    real[this.from] -= n;
    real[this.to] += n;
    steps++;
    if (real.reduce((a, b) => a + b) !== model.total) throw new Error("conservation");
  }
}
const transfer = fc.tuple(fc.nat(5), fc.nat(5), fc.nat(20))
  .map(/** @param {[number, number, number]} t */ (t) => new Transfer(...t));
const property = fc.property(fc.commands([transfer], { maxCommands: 400, size: "max" }),
  /** @param {Iterable<Transfer>} commands */ (commands) =>
    fc.modelRun(() => ({ model: { total: 600 }, real: Array(6).fill(100) }), commands));
const start = process.hrtime.bigint();
fc.assert(property, { numRuns: 4000, seed: 1 });
console.log(Math.round(steps / (Number(process.hrtime.bigint() - start) / 1e9)));
