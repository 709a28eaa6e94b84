import { assert, assertEquals } from "@std/assert";
import { runLoad, wholeClient } from "./support_failover.ts";
import { needs } from "../support/needs.ts";

needs("PostgreSQL")(
  "each acknowledged record reaches 50 clients once, through a killed replica and a database crash",
  async () => {
    const { records, missing, repeated, faults, failedCalls } = await runLoad(
      { clients: 50, rounds: 3, perRound: 1, makeClient: wholeClient, faults: true },
    );
    assertEquals({ records, missing, repeated, faults }, {
      records: 150,
      missing: 0,
      repeated: 0,
      faults: 2,
    });
    assert(failedCalls > 0, "no client noticed the faults");
  },
);
