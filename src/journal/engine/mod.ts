export { type Author, type Authors, authorsOfChanges, jointAuthor } from "./authors.ts";
export {
  ABSENT_MARK,
  type Entry,
  journalFolder,
  keyOf,
  readJournal,
  readLines,
  UNREAD_MARK,
} from "./entries.ts";
export { replay } from "./writes.ts";
