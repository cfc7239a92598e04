// ./dev lint installs the tools in build/javascript, and names that folder in NODE_PATH.
const globals = require('globals');

module.exports = [
    require('@eslint/js').configs.recommended,
    {
        languageOptions: {globals: {...globals.browser, ...globals.node}},
        rules: {'max-len': ['error', 120], 'eqeqeq': 'error', 'prefer-const': 'error'},
    },
    {
        // These are joined into one script, and tsc finds a name that none of them has.
        files: ['reports/page/*.js'],
        languageOptions: {sourceType: 'script'},
        rules: {'no-undef': 'off', 'no-unused-vars': ['error', {vars: 'local'}]},
    },
];
