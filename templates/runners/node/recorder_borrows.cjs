// Required by the workers of a runner that measures coverage with V8's counters.
"use strict";
require("./recorder.cjs").borrow();
