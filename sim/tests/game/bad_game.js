// The JavaScript starter, beside which this is copied, with a misdeed at each `remove` that a player asks for.
// node bad_game.js DEED [ARGUMENT]. Each start adds a line to the file `starts`.
'use strict';
const fs = require('node:fs');
const {spawn} = require('node:child_process');
const kit = require('./stashsim');

const [deed, argument] = process.argv.slice(2);
const HOSTILE = '\x1b[2J\x07</script><b>&]]>```\r\u0085\uffff épée';
const reply = bytes => fs.appendFileSync(process.env.STASHSIM_REPLIES, bytes);
const forever = act => {
    for (;;) {
        act();
    }
};
const sleep = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
const print = text => fs.writeSync(1, text);
let runs = 0;

function explode(printed, message) {
    print(printed);
    throw new RangeError(message);
}

const deeds = {
    nothing() {},
    throw: () => explode('about to throw\n', argument ?? 'no such slot'),
    hostile: () => explode(Buffer.concat([Buffer.from('x'.repeat(50000) + HOSTILE), Buffer.from([0, 0xFF, 0xC3, 10])]),
        HOSTILE.replace('\r', '') + 'é'.repeat(500) + '\n'.repeat(1e4)),
    exit() {
        print('last words\n');
        process.exit(3);
    },
    signal: () => process.kill(process.pid, 'SIGSEGV'),
    spin: () => forever(() => {}),
    sleep() {
        fs.writeFileSync('asleep', '');
        sleep();
    },
    babble: () => forever(() => print('babble '.repeat(1000) + '\n')),
    chatter: () => print('chatter\n'.repeat(20000)),
    say: () => reply(Buffer.from(argument + '\n', 'latin1')),
    repeat: () => forever(() => reply(argument.replace('LONG', 'x'.repeat(4096)).repeat(1000))),
    leak(host) {
        if (runs > 1) {
            host.fail('leak', 'an earlier run has left its mark');
        }
    },
    drift: (host, world, who) => host.send(who, true, JSON.stringify({from: 0, to: 0, runs})),
    seldom: (host, world) => world.seed % 16 === 0 && explode('', 'seldom'),
    unlucky(host, world) {
        print(`seed ${world.seed}\n`);
        if (world.seed % 16 === 0) {
            host.fail('unlucky', `seed ${world.seed}`);
        }
    },
};

fs.appendFileSync('starts', `${process.pid}\n`);
if (process.env.DETACH) { // in a session of its own, and holding the replies open
    const replies = fs.openSync(process.env.STASHSIM_REPLIES, 'w');
    spawn('sh', ['-c', 'sleep 1000 & exec sleep 1000'], {detached: true, stdio: ['ignore', replies, 'ignore']}).unref();
}

const run = kit.run;
kit.run = game => run({
    ...game,
    files: process.env.FILES?.split(' '),
    create(world, host) {
        runs++;
        return {...game.create(world, host), world};
    },
    submit(state, command) {
        if (command.verb === 'remove') {
            deeds[deed](state.host, state.world, command.who);
        }
        return game.submit(state, command);
    },
});
require('./adapter');
