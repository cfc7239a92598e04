// stashsim's kit for JavaScript: it speaks the protocol of docs/reference/protocol.md on behalf of a game's adapter.
// stashsim.d.ts has what the adapter sees.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const {fileURLToPath} = require('node:url');
const util = require('node:util');
const {promiseHooks} = require('node:v8');

/** @typedef {import('./stashsim').Game<unknown>} Game */
/** @typedef {import('./stashsim').Command} Command */
/** @typedef {import('./stashsim').Data} Data */
/** @typedef {import('./stashsim').Row} Row */
/** @typedef {import('./stashsim').View} View */
/** @typedef {{read: () => string, write: (text: string) => void, close: () => void}} Channel */
/** @typedef {{numbers: unknown[], settings: string}} Told */
/** @typedef {{endpoint: number, due: number, resume: (value: void) => void}} Timer */

const SERVER = 0;
const GROUND = 0;
const MODULUS = 2147483647;
const EPOCH_MS = 1e12;
const SLOT_FIELDS = 4;
const ROW_FIELDS = 11;
const UNFINISHED = Symbol('unfinished');
const WORLD_LISTS = /** @type {const} */ ({item: 'items', inventory: 'inventories', recipe: 'recipes',
    player: 'players'});
const ENDPOINT_CALLS = ['deliver', 'submit', 'tick', 'look'];
const COMMAND_NUMBERS = /** @type {const} */ (['who', 'holder', 'target', 'stack', 'item', 'count', 'x', 'y', 'player',
    'value']);
const COMMAND_FLAGS = /** @type {const} */ (['placed', 'rotated', 'swap', 'dry', 'thrown', 'singleCell', 'upright',
    'torn', 'failed', 'ofStack', 'serverOnly', 'transient', 'wholePacket']);
const VIEW_SETTINGS = /** @type {const} */ (['owner', 'width', 'height', 'singleCell', 'rotates', 'opened', 'data',
    'secret']);

// Words. Bytes pass through strings as one character each.

const ESCAPES = Array.from({length: 256}, (_, byte) => '%' + byte.toString(16).toUpperCase().padStart(2, '0'));

/** @param {Uint8Array | string} value */
function toWord(value) {
    if (typeof value === 'string' && /^[!-$&-~]+$/.test(value)) {
        return value;
    }
    let word = '';
    for (const byte of asBuffer(value)) {
        word += byte > 32 && byte < 127 && byte !== 37 ? String.fromCharCode(byte) : ESCAPES[byte];
    }
    return word || '%';
}

/** @param {Uint8Array | string} value */
function asBuffer(value) {
    if (typeof value === 'string') {
        return Buffer.from(value);
    } else if (!ArrayBuffer.isView(value)) {
        throw new TypeError('a message or a file is a string or a Uint8Array; try JSON.stringify');
    }
    return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
}

/** @param {readonly unknown[]} values */
const toWords = values => values.map(value => toWord(String(value))).join(' ');

/** @param {string} word */
function toBytes(word) {
    if (!word.includes('%')) {
        return Buffer.from(word, 'latin1');
    }
    const bytes = Buffer.allocUnsafe(word === '%' ? 0 : word.length);
    let size = 0;
    for (let at = 0; at < bytes.length; at++) {
        const code = word.charCodeAt(at);
        bytes[size++] = code !== 37 ? code : digit(word.charCodeAt(++at)) * 16 + digit(word.charCodeAt(++at));
    }
    return size < bytes.length ? bytes.subarray(0, size) : bytes;
}

/** @param {number} code */
const digit = code => (code & 15) + (code > 64 ? 9 : 0);
/** @param {string} name */
const camelCase = name => name.includes('_') ? name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()) : name;
/** @param {string} name */
const snakeCase = name => name.replace(/[A-Z]/g, letter => '_' + letter.toLowerCase());

/**
 * @param {string[]} words
 * @param {number} first
 * @param {any} into
 */
function readSettings(words, first, into) {
    for (let at = first; at < words.length; at++) {
        const word = words[at];
        const equals = word.indexOf('=');
        if (word === 'amount' || word === 'takes' || word === 'gives') {
            const list = into[word === 'amount' ? 'amounts' : word] ??= [];
            list.push({item: Number(words[++at]), count: Number(words[++at])});
        } else if (word === 'bytes') {
            into.bytes = toBytes(words[++at]);
        } else if (equals < 0) {
            into[camelCase(word)] = true;
        } else {
            const key = word.slice(0, equals);
            const value = word.slice(equals + 1);
            into[camelCase(key)] = key === 'name' || key === 'tags' ? toBytes(value).toString() : Number(value);
        }
    }
    return into;
}

/** @param {Data | boolean | undefined} data */
function hashOf(data) {
    if (typeof data === 'object' && data !== null) {
        throw new TypeError('instance data is a number or a string; try JSON.stringify');
    } else if (typeof data !== 'string' && Number.isSafeInteger(Number(data ?? 0))) {
        return Number(data ?? 0);
    }
    let hash = 0;
    for (const byte of Buffer.from(String(data))) {
        hash = (hash * 257 + byte + 1) % MODULUS;
    }
    return hash;
}

// Channels. Both block, so that a handler can ask stashsim something without being asynchronous.

/** @returns {Channel} */
function openPipes(/** @type {string} */ callsPath, /** @type {string} */ repliesPath) {
    const calls = fs.openSync(callsPath, 'r');
    const replies = fs.openSync(repliesPath, 'w');
    const buffer = Buffer.allocUnsafe(1 << 16);
    return {
        read: () => buffer.toString('latin1', 0, fs.readSync(calls, buffer, 0, buffer.length, null)),
        write(text) {
            for (let rest = text; rest !== '';) {
                rest = rest.slice(fs.writeSync(replies, rest, null, 'latin1'));
            }
        },
        close: () => process.exit(0), // whatever else the game has left open
    };
}

// Node's sockets don't block, so a thread holds this one.
const RELAY = `
const {workerData: {port, link, arrivals}} = require('node:worker_threads');
const tell = text => (link.postMessage(text), Atomics.add(arrivals, 0, 1), Atomics.notify(arrivals, 0));
const socket = require('node:net').connect({port, host: '127.0.0.1', noDelay: true}).setEncoding('latin1');
socket.on('data', tell).on('error', error => tell({error: error.message})).on('close', () => tell(''));
link.on('message', text => socket.write(text, 'latin1'));`;

/** @returns {Channel} */
function connect(/** @type {number} */ port) {
    const {Worker, MessageChannel, receiveMessageOnPort} = require('node:worker_threads');
    const {port1, port2: link} = new MessageChannel();
    const arrivals = new Int32Array(new SharedArrayBuffer(4));
    const workerData = {port, link, arrivals};
    const relay = new Worker(RELAY, {eval: true, execArgv: [], workerData, transferList: [link]});
    relay.unref();
    return {
        read() {
            for (;;) {
                const seen = Atomics.load(arrivals, 0);
                const arrived = receiveMessageOnPort(port1);
                if (arrived?.message.error) {
                    throw new Error(`cannot talk to stashsim on port ${port}: ${arrived.message.error}`);
                } else if (arrived) {
                    return arrived.message;
                }
                Atomics.wait(arrivals, 0, seen);
            }
        },
        write: text => port1.postMessage(text),
        close: () => void relay.terminate(),
    };
}

/** @param {unknown} value @returns {value is PromiseLike<any>} */
const isPromise = value => typeof (/** @type {any} */ (value)?.then) === 'function';

/** @param {unknown} thrown */
function describeThrow(thrown) {
    const error = thrown instanceof Error || util.types.isNativeError(thrown) ? thrown : null;
    const message = error?.message ?? (typeof thrown === 'string' ? thrown : util.inspect(thrown));
    const lines = String(error?.stack ?? message).split('\n');
    const stack = lines.filter(line => !/^\s+at.*([( ]node:|[/\\]stashsim\.js:)/.test(line)).join('\n');
    const top = /^\s+at (?:async )?(?:(.+?) \()?(.+?):\d+:\d+\)?$/m.exec(stack);
    const frame = top === null ? '' : top[1] ?? path.basename(top[2]);
    const type = error?.name === 'Error' ? error.constructor.name : error?.name;
    return `throw ${toWords([type || 'Error', frame, message, stack + '\n'])}\n`;
}

/** The main script, then the others. */
function loadedFiles() {
    const files = Object.keys(require.cache);
    // Only the inspector knows which ES modules are loaded. It takes half as long to start as Node does.
    const mayHaveModules = /** @type {any} */ (process).moduleLoadList?.join().includes('esm/module_job') ?? true;
    if (mayHaveModules && process.features.inspector) {
        const session = new (require('node:inspector').Session)();
        session.connect();
        session.on('Debugger.scriptParsed', ({params: {isModule, url}}) => {
            files.push(...isModule && url.startsWith('file:') ? [fileURLToPath(url)] : []);
        });
        session.post('Debugger.enable');
        session.disconnect();
    }
    const main = require.main?.filename ?? process.argv[1] ?? '';
    return [main, ...files.sort()].filter(file => fs.existsSync(file)).map(file => fs.realpathSync(file));
}

class Session {
    /**
     * @param {Game | ((options: Record<string, string | undefined>) => Game)} given
     * @param {Channel} channel
     */
    constructor(given, channel) {
        this.given = given;
        this.channel = channel;
        this.game = /** @type {Game} */ (given);
        /** @type {Record<string, string | undefined>} */
        this.options = Object.create(null);
        /** @type {string[]} */
        this.unread = [];
        this.nextLine = 0;
        this.partLine = '';
        this.replies = '';
        this.isCut = false;
        /** @type {unknown[]} */
        this.lateErrors = [];
        /** @type {unknown[]} */
        this.scratch = [];
        this.usedPromises = false;
        this.openQuestions = 0;
        /** @type {((isStuck: boolean) => void)[]} */
        this.waiters = [];
        this.host = makeHost(this);
        this.world = this.declared = emptyWorld();
        /** @type {unknown} */
        this.state = undefined;
        this.isLive = false;
        this.endpoint = this.now = this.login = this.firstHolder = 0;
        this.seed = 1;
        this.hasConfirmedCopy = this.hasContainers = false;
        /** @type {Map<unknown, number>} */
        this.itemNumbers = new Map();
        /** @type {string[]} */
        this.armed = [];
        /** @type {Timer[]} */
        this.timers = [];
        // What stashsim was last told.
        /** @type {Map<number, Told>[]} by endpoint and copy, then holder */
        this.views = [];
        /** @type {Map<number, number>[]} by endpoint: the holder and the item of each container that it has */
        this.containers = [];
        /** @type {string[]} */
        this.players = [];
        /** @type {number[]} */
        this.wakes = [];
        /** @type {boolean[]} */
        this.idles = [];
    }

    /** The lines up to `go` or `answer`, of which that is the last; null when stashsim has gone. */
    readBatch() {
        if (this.replies !== '') {
            this.channel.write(this.replies);
            this.replies = '';
        }
        for (const lines = []; ;) {
            while (this.nextLine < this.unread.length) {
                const line = this.unread[this.nextLine++];
                lines.push(line);
                if (line === 'go' || line.startsWith('answer')) {
                    return lines;
                }
            }
            const text = this.channel.read();
            if (text === '') {
                return null;
            }
            this.unread = text.split('\n');
            this.unread[0] = this.partLine + this.unread[0];
            this.partLine = this.unread.pop() ?? '';
            this.nextLine = 0;
        }
    }

    /** @returns {Promise<void> | void} */
    runBatch(/** @type {string[]} */ lines, first = 0) {
        for (let at = first; at < lines.length - 1 && (this.openQuestions > 0 || !this.isCut); at++) {
            const pending = this.runLine(lines[at].split(' '));
            if (pending !== undefined) {
                return pending.then(() => this.runBatch(lines, at + 1));
            }
        }
    }

    /** @returns {string[] | Promise<string[]>} the words of the answer */
    ask(/** @type {string} */ question) {
        this.replies += question + '\n';
        this.openQuestions++;
        return this.serveUntilAnswer(this.endpoint);
    }

    /** @returns {string[] | Promise<string[]>} */
    serveUntilAnswer(/** @type {number} */ asker) {
        for (;;) {
            const lines = this.readBatch();
            if (lines === null || lines[0].startsWith('answer')) {
                this.openQuestions--;
                this.endpoint = asker;
                return lines?.[0].split(' ') ?? [];
            }
            const pending = this.runBatch(lines);
            if (pending !== undefined) {
                return pending.then(() => this.serveUntilAnswer(asker));
            }
        }
    }

    /** @returns {Promise<void> | void} */
    runLine(/** @type {string[]} */ words) {
        const depth = this.openQuestions;
        this.usedPromises &&= depth > 0;
        try {
            if (ENDPOINT_CALLS.includes(words[0])) {
                this.endpoint = Number(words[1]);
                this.now = Number(words[2]);
            }
            if (words[0] === 'tick' && this.resumeSleeper()) {
                return this.untilStill(undefined, depth).then(() => this.runLine(words));
            }
            const result = this.call(words);
            // Work that a handler starts and doesn't return is part of its call too. Inside a hook, the outer call
            // waits for that, so that `host.hook` can answer at once.
            if (!isPromise(result) && !(this.usedPromises && depth === 0)) {
                return this.finish(words, result);
            }
            return this.untilStill(result, depth).then(late => this.finish(words, late)).catch(this.abort.bind(this));
        } catch (error) {
            return this.abort(error);
        }
    }

    abort(/** @type {unknown} */ error) {
        this.replies += describeThrow(error) + 'end\n';
        this.isCut = true;
        this.lateErrors = [];
    }

    /** Gives what the handler returned, or UNFINISHED once only a later call can settle that. */
    async untilStill(/** @type {unknown} */ returned, /** @type {number} */ depth) {
        let result = returned;
        if (isPromise(returned)) {
            result = UNFINISHED;
            Promise.resolve(returned).catch(error => void this.lateErrors.push(error)).then(value => {
                result = value;
                this.stopWaiting(false);
            });
        }
        for (let isStuck = false; ;) {
            do {
                await new Promise(setImmediate); // Node first runs all microtasks, and reports their rejections
            } while (this.openQuestions > depth);
            if (result !== UNFINISHED || isStuck || this.timers.some(timer => timer.endpoint === this.endpoint)) {
                return result;
            }
            isStuck = await new Promise(resolve => this.waiters.push(resolve));
        }
    }

    stopWaiting(/** @type {boolean} */ isStuck) {
        this.waiters.splice(0).forEach(resolve => resolve(isStuck));
    }

    resumeSleeper() {
        const due = this.timers.findIndex(timer => timer.endpoint === this.endpoint && timer.due <= this.now);
        if (due >= 0) {
            this.timers.splice(due, 1)[0].resume();
        }
        return due >= 0;
    }

    finish(/** @type {string[]} */ words, /** @type {unknown} */ result) {
        if (this.lateErrors.length > 0) {
            throw this.lateErrors[0];
        }
        if (result === UNFINISHED && (words[0] === 'create' || (words[0] === 'submit' && this.endpoint === SERVER))) {
            throw new Error(`\`${words[0]}\` on the server must finish before time passes, but its promise is pending`);
        }
        if (words[0] === 'create') {
            this.state = result;
            this.isLive = true;
        }
        if (words[0] === 'create' || ENDPOINT_CALLS.includes(words[0])) {
            this.tellViews();
            this.tellTimes();
            this.checkInvariants();
        }
        this.replies += words[0] === 'submit' && typeof result === 'string' ? `end ${toWord(result)}\n` : 'end\n';
    }

    /** @returns {unknown} */
    call(/** @type {string[]} */ words) {
        switch (words[0]) {
        case 'deliver':
            this.login = Number(words[4]);
            return this.game.deliver(this.state, Number(words[3]), this.endpoint === SERVER, toBytes(words[5]));
        case 'submit':
            return this.submit(words);
        case 'tick':
            return this.game.tick?.(this.state, this.endpoint);
        default:
            return this.prepare(words[0], words);
        }
    }

    submit(/** @type {string[]} */ words) {
        /** @type {Command} */
        const command = readSettings(words, 14, {
            verb: words[3], who: Number(words[4]), holder: Number(words[5]), target: Number(words[6]),
            stack: Number(words[7]), item: Number(words[8]), count: Number(words[9]), x: Number(words[10]),
            y: Number(words[11]), player: Number(words[12]), value: Number(words[13]),
        });
        if (command.who === SERVER && command.verb === 'restart') {
            this.timers = [];
        } else if (command.verb === 'connect' || command.verb === 'disconnect') {
            this.timers = this.timers.filter(timer => timer.endpoint !== command.player);
        }
        return this.game.submit(this.state, command);
    }

    /** @returns {unknown} */
    prepare(/** @type {string} */ name, /** @type {string[]} */ words) {
        if (name === 'item' || name === 'player' || name === 'inventory' || name === 'recipe') {
            const list = this.declared[WORLD_LISTS[name]];
            list.set(list.size + 1, readSettings(words, 1, name === 'recipe' ? {takes: [], gives: []} : {}));
        } else if (name === 'holds') {
            Object.assign(this.declared.items.get(this.declared.items.size) ?? {}, {holds: readSettings(words, 1, {})});
        } else if (name === 'armed') {
            this.armed = words.slice(1);
        } else if (name === 'option') {
            this.options[toBytes(words[1]).toString()] = toBytes(words[2]).toString();
        } else if (name === 'introduce') {
            this.introduce();
        } else if (name === 'create') {
            this.world = readSettings(words, 1, this.declared);
            this.declared = emptyWorld();
            this.itemNumbers = new Map([...this.world.items].map(([number, item]) => [item.name, number]));
            this.seed = this.world.seed;
            this.endpoint = this.now = 0;
            [this.armed, this.timers, this.views, this.wakes, this.idles] = [[], [], [], [], []];
            [this.containers, this.players] = [[], []];
            this.hasContainers = [...this.world.items.values()].some(item => item.holds);
            return this.game.create(this.world, this.host);
        } else if (name === 'destroy' && this.isLive) {
            this.isLive = false;
            this.timers = [];
            return this.game.destroy?.(this.state);
        }
        return undefined;
    }

    introduce() {
        const game = this.game = typeof this.given === 'function' ? this.given(this.options) : this.given;
        for (const needed of /** @type {const} */ (['create', 'submit', 'deliver', 'observe'])) {
            if (typeof game[needed] !== 'function') {
                throw new TypeError(`the game has no \`${needed}\`, which is required`);
            }
        }
        const verbs = [...game.verbs ?? [], ...game.requests ?? []];
        this.firstHolder = verbs.some(verb => ['drop', 'drop_all', 'pickup'].includes(verb)) ? GROUND : 1;
        this.hasConfirmedCopy = game.features?.includes('confirmed_copy') ?? false;
        const files = new Set([...loadedFiles(), ...game.files ?? []].map(file => path.relative('.', file)));
        const {slots, tick, wake, idle, observePlayer} = game;
        const lists = {
            name: [game.name], transport: [game.transport ?? 'stream'], verbs: game.verbs, requests: game.requests,
            has: [slots && 'slots', tick && 'tick', 'timers', tick && wake && 'wake', idle && 'idle',
                observePlayer && 'players'],
            reports: game.reports, rules: game.rules, features: game.features, liberties: game.liberties,
            hooks: game.hooks, disk_faults: game.diskFaults, probes: game.probes, chances: game.chances,
            options: game.options, world: [game.world], without: [game.without], files: [...files],
        };
        for (const [kind, list] of Object.entries(lists)) {
            const words = toWords((list ?? []).filter(Boolean));
            this.replies += words && `${kind} ${words}\n`;
        }
        for (const {name, byPlayer, least = 0, most = 0, arguments: kinds = []} of game.ownVerbs ?? []) {
            this.replies += `verb ${toWords([name, byPlayer ? 'player' : 'server', least, most, ...kinds])}\n`;
        }
    }

    itemNumber(/** @type {number | string} */ item) {
        return typeof item === 'string' ? this.itemNumbers.get(item) ?? (item && toWord(item)) : item;
    }

    tellViews() {
        const {game, endpoint} = this;
        // A client may have been sent any container of the server's, though none of its stacks leads there.
        const due = this.hasContainers ? new Map([...this.containers[SERVER] ?? [], ...this.containers[endpoint] ?? []])
            : null;
        for (let holder = this.firstHolder; holder <= this.world.inventories.size; holder++) {
            this.tellCopies(holder, due);
        }
        if (due !== null) {
            this.containers[endpoint] = new Map();
            for (const [holder, item] of due) { // which grows meanwhile
                if (this.tellCopies(holder, due)) {
                    this.containers[endpoint].set(holder, item);
                }
            }
        }
        for (let player = 1; game.observePlayer && endpoint === SERVER && player <= this.world.players.size; player++) {
            const seen = game.observePlayer(this.state, player);
            const words = `${seen?.window || 0} ${seen?.busy ? 1 : 0} ${seen?.dead ? 1 : 0}`;
            if (words !== (this.players[player] ?? '0 0 0')) {
                this.players[player] = words;
                this.replies += `player ${player} ${words}\n`;
            }
        }
    }

    /**
     * Returns whether the endpoint has it.
     * @param {number} holder
     * @param {Map<number, number> | null} due gains each container that it holds
     */
    tellCopies(holder, due) {
        const isShown = this.tellView(holder, false, due);
        return (this.hasConfirmedCopy && this.endpoint !== SERVER && this.tellView(holder, true, due)) || isShown;
    }

    /**
     * Most views haven't changed, so they are compared as numbers, and put into words only if they have.
     * @param {number} holder
     * @param {boolean} confirmed
     * @param {Map<number, number> | null} due
     */
    tellView(holder, confirmed, due) {
        const seen = this.game.observe(this.state, this.endpoint, holder, confirmed);
        const view = seen && 'stacks' in seen ? seen : null;
        const stacks = /** @type {ArrayLike<Row | null | undefined>} */ (view?.stacks ?? seen ?? []);
        if (typeof stacks.length !== 'number') {
            throw new TypeError('`observe` must give an array of stacks, an object with one as `stacks`, or null');
        }
        const hasSlots = this.game.slots && holder !== GROUND;
        const numbers = this.scratch;
        let size = 0;
        for (let at = 0; at < stacks.length; at++) {
            const stack = stacks[at];
            if (!hasSlots && stack) {
                numbers[size++] = stack.id;
            }
            if (hasSlots || stack) {
                numbers[size++] = stack ? this.itemNumber(stack.item) || 0 : 0;
                numbers[size++] = stack ? stack.count : 0;
                numbers[size++] = stack ? hashOf(stack.data) : 0;
            }
            if (due !== null && stack?.key && this.world.items.get(Number(numbers[size - 3]))?.holds) {
                due.set(inside(stack.key), Number(numbers[size - 3]));
            }
            if (hasSlots) {
                numbers[size++] = stack?.key ?? 0;
            } else if (stack) {
                numbers[size++] = stack.x ?? 0;
                numbers[size++] = stack.y ?? 0;
                numbers[size++] = stack.key ?? 0;
                numbers[size++] = stack.rotated ? 1 : 0;
                numbers[size++] = hashOf(stack.secret);
                numbers[size++] = stack.flags ?? 0;
                numbers[size++] = hashOf(stack.state);
            }
        }
        const settings = (holder < 0 ? ` ${due?.get(holder)}` : '') + (view ? settingsOf(view) : seen ? '' : ' absent');
        const views = this.views[this.endpoint * 2 + Number(confirmed)] ??= new Map();
        const told = views.get(holder);
        let same = told ? told.settings === settings && told.numbers.length === size : holder < 0 && !seen;
        for (let at = 0; same && at < size; at++) {
            same = told?.numbers[at] === numbers[at];
        }
        if (!same) {
            views.set(holder, {numbers: numbers.slice(0, size), settings});
            this.replies += `view ${this.endpoint} ${holder} ${confirmed ? 'confirmed' : 'shown'}${settings}` +
                `${stacksOf(numbers, size, hasSlots ? SLOT_FIELDS : ROW_FIELDS)}\n`;
        }
        return Boolean(seen);
    }

    tellTimes() {
        const {game, endpoint} = this;
        let wake = game.tick ? game.wake?.(this.state, endpoint) ?? Infinity : Infinity;
        for (const timer of this.timers) {
            wake = timer.endpoint === endpoint ? Math.min(wake, timer.due) : wake;
        }
        if (wake !== (this.wakes[endpoint] ?? Infinity)) {
            this.wakes[endpoint] = wake;
            this.replies += `wake ${endpoint}${wake === Infinity ? '' : ' ' + Math.ceil(wake)}\n`;
        }
        for (let player = endpoint || 1; game.idle && player <= (endpoint || this.world.players.size); player++) {
            const sleeps = this.timers.some(timer => timer.endpoint === SERVER || timer.endpoint === player);
            const idle = Boolean(game.idle(this.state, player)) && !sleeps;
            if (idle !== this.idles[player]) {
                this.idles[player] = idle;
                this.replies += `idle ${player} ${Number(idle)}\n`;
            }
        }
    }

    checkInvariants() {
        for (const name in this.endpoint === SERVER ? this.game.invariants : null) {
            const verdict = this.game.invariants?.[name](this.state);
            if (verdict !== true) {
                this.host.fail(name, verdict || "the game's invariant doesn't hold");
            }
        }
    }
}

/** @type {typeof import('./stashsim').inside} */
function inside(key) {
    if (!Number.isSafeInteger(key) || key < 1) {
        throw new TypeError(`a container's key is a whole number from 1, not ${util.inspect(key)}`);
    }
    return -key;
}

/** @type {typeof import('./stashsim').keyOf} */
const keyOf = holder => Math.max(0, -holder);

function emptyWorld() {
    const world = {items: new Map(), inventories: new Map(), recipes: new Map(), players: new Map(), tickRate: 1};
    return /** @type {import('./stashsim').World} */ (world);
}

/** @param {View} view */
function settingsOf(view) {
    let words = '';
    for (const name of VIEW_SETTINGS) {
        words += view[name] === undefined ? '' : ` ${snakeCase(name)}=${hashOf(view[name])}`;
    }
    return words;
}

function stacksOf(/** @type {unknown[]} */ numbers, /** @type {number} */ size, /** @type {number} */ fields) {
    let words = '';
    for (let first = 0; first < size; first += fields) {
        let end = first + fields;
        while (end > first + 1 && numbers[end - 1] === 0) {
            end--;
        }
        for (let at = first; at < end; at++) {
            words += (at === first ? ' ' : ',') + numbers[at];
        }
    }
    return words;
}

/**
 * @param {Session} session
 * @returns {import('./stashsim').Host}
 */
function makeHost(session) {
    const tell = (/** @type {string} */ line) => void (session.replies += line + '\n');
    // Only a hook has stashsim run anything before it answers.
    const ask = (/** @type {string} */ line) => /** @type {string[]} */ (session.ask(line));
    const isYes = (/** @type {string[]} */ answer) => answer[1] === '1';
    return {
        get now() { return session.now; },
        get milliseconds() { return Math.floor(session.now * 1000 / session.world.tickRate); },
        get login() { return session.login; },
        random: () => ((session.seed = session.seed * 48271 % MODULUS) - 1) / (MODULUS - 1),
        sleep: milliseconds => new Promise(resume => {
            const due = session.now + Math.max(1, Math.ceil(milliseconds * session.world.tickRate / 1000) || 0);
            const later = session.timers.findIndex(timer => timer.due > due);
            const timer = {endpoint: session.endpoint, due, resume};
            session.timers.splice(later < 0 ? session.timers.length : later, 0, timer);
            session.stopWaiting(false);
        }),
        option: name => session.options[name],
        send(player, toServer, message, payloadSize) {
            const words = session.world.traced && session.game.describe?.(session.state, toServer, asBuffer(message));
            const size = words ? payloadSize ?? asBuffer(message).length : payloadSize;
            const rest = (size === undefined ? '' : ` ${size}`) + (words ? ` ${toWord(words)}` : '');
            tell(`send ${player} ${toServer ? 'up' : 'down'} ${toWord(message)}${rest}`);
        },
        ended(player, byServer, why) {
            session.isCut = true;
            session.tellViews();
            tell(`ended ${player} ${byServer ? 'server' : 'client'} ${why}`);
        },
        handled(what, result = 'success') {
            session.tellViews();
            if (typeof what !== 'object') {
                return tell(what === undefined ? 'handled' : `handled ${what} ${toWord(result)}`);
            }
            const numbers = COMMAND_NUMBERS.map(name => what[name] ?? 0);
            const flags = COMMAND_FLAGS.filter(flag => what[flag]).map(snakeCase);
            return tell(['handled', numbers[0], toWord(result), toWord(what.verb), ...numbers, ...flags].join(' '));
        },
        answered: (player, result) => tell(`answered ${player} ${toWord(result)}`),
        declare(item, count, data, secret) {
            tell(`declare ${session.itemNumber(item)} ${count} ${hashOf(data)} ${hashOf(secret)}`);
        },
        hook(point, holder, item = 0) {
            if (!session.armed.includes(point)) {
                return false;
            }
            session.tellViews();
            const answer = session.ask(`hook ${point} ${holder} ${item}`);
            return isPromise(answer) ? Promise.resolve(answer).then(isYes) : isYes(answer);
        },
        fail: (check, text) => tell(`fail ${toWords([check, text])}`),
        probe: name => tell(`probe ${toWord(name)}`),
        chance: name => session.armed.includes('chance') && isYes(ask(`chance ${toWord(name)}`)),
        readFile(name) {
            const answer = ask(`read ${toWord(name)}`);
            return isYes(answer) ? toBytes(answer[2]) : null;
        },
        writeFile: (name, contents) => isYes(ask(`write ${toWord(name)} ${toWord(contents)}`)),
        renameFile: (from, to) => isYes(ask(`rename ${toWord(from)}${to === null ? '' : ' ' + toWord(to)}`)),
        syncFiles: () => tell('sync'),
    };
}

/** @returns {[Channel, string]} with the token to say hello with */
function openChannel(/** @type {{port: number, token: string} | undefined} */ listener) {
    const {STASHSIM_CALLS, STASHSIM_REPLIES, STASHSIM_PORT, STASHSIM_TOKEN = ''} = process.env;
    const port = Number(listener?.port ?? STASHSIM_PORT);
    if (STASHSIM_CALLS && STASHSIM_REPLIES) {
        return [openPipes(STASHSIM_CALLS, STASHSIM_REPLIES), ''];
    } else if (Number.isInteger(port) && port > 0 && port < 65536) {
        return [connect(port), listener?.token ?? STASHSIM_TOKEN];
    }
    const script = path.relative('.', process.argv[1] ?? 'adapter.js');
    throw new Error(`this is for stashsim to start: try \`stashsim fuzz --exec "node ${script}"\`, ` +
        'or set STASHSIM_PORT and STASHSIM_TOKEN as --listen says');
}

/** @param {Record<'random' | 'now' | 'elapsed', () => number>} sources of chance and of time */
function useSources({random, now, elapsed}) {
    Math.random = random;
    Date.now = now;
    // Node 18 refuses an assignment.
    Object.defineProperty(performance, 'now', {value: elapsed, writable: true, configurable: true});
}

/** @type {typeof import('./stashsim').run} */
async function run(game, listener) {
    const [channel, token] = openChannel(listener);
    const session = new Session(/** @type {Game} */ (game), channel);
    const noteError = (/** @type {unknown} */ error) => session.lateErrors.push(error);
    const notePromise = () => void (session.usedPromises = true);
    // Node has nothing left to wait for, so what a handler awaits can come only from a later call.
    const noteStuck = () => session.stopWaiting(true);
    const real = {random: Math.random, now: Date.now, elapsed: performance.now};
    const stopNotingPromises = promiseHooks.createHook({init: notePromise, settled: notePromise});
    process.on('unhandledRejection', noteError).on('beforeExit', noteStuck);
    try {
        useSources({
            random: session.host.random,
            now: () => EPOCH_MS + session.host.milliseconds,
            elapsed: () => session.host.milliseconds,
        });
        session.replies = `hello 1 ${toWord(token)}\n`;
        for (let lines; (lines = session.readBatch()) !== null;) {
            session.isCut = false;
            const pending = session.runBatch(lines);
            if (pending !== undefined) {
                await pending;
            }
        }
    } finally {
        stopNotingPromises();
        process.off('unhandledRejection', noteError).off('beforeExit', noteStuck);
        useSources(real);
    }
    channel.close();
}

module.exports = {run, inside, keyOf, SERVER, GROUND};
