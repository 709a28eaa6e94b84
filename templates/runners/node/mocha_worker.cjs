// Required by each worker of `mocha --parallel`, which has loaded Mocha by then.
"use strict";
const { job } = require("./job.cjs");

if (job.original) require("./copy.cjs").stayInCopy();
const main = Object.keys(require.cache).find((file) => /[\\/]mocha[\\/]lib[\\/]mocha\.c?js$/.test(file));
require("./mocha.cjs").hook(require(main));
