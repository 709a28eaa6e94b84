export { type Author, type Authors, authorsOfChanges, jointAuthor } from "./authors.ts";
export { journalFolder, keyOf, readLines } from "./entries.ts";
export { type Sighting, writesSince } from "./writes.ts";
