// Required by each of Jest's worker processes.
"use strict";
require("./job.cjs").restoreEnvironment();
require("./jest_file.cjs");
